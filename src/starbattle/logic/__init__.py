"""The solving path, the techniques above level 3, and the hints and ratings that read it."""
