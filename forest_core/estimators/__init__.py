"""The engine behind scikit-learn's interface."""

from forest_core.estimators.forests import ForestClassifier, ForestRegressor

__all__ = ["ForestClassifier", "ForestRegressor"]
