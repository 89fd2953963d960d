"""What any program needs: checks of arguments, files, time limits, progress and late imports."""
