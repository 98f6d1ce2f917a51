"""The owner's API, a module for each subject. Each also names the results that its calls give."""
