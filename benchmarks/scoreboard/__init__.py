"""What the app decides about real tables with no click, beside what a statistician would."""
