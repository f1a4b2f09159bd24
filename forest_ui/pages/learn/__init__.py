"""The Learn page: ten steps, each of one or more parts."""
