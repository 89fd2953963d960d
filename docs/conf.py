"""Sphinx settings. The sources are the whole checkout, so that relative links work unchanged."""

import starbattle

project = html_title = "starbattle"
release = starbattle.__version__

extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_external_toc",
    "sphinx-mathjax-offline",
]
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "docs/*.rst", "models/README.md"]
exclude_patterns = [".*", "site", "tests"]  # Large folders that need not be searched.
external_toc_path = "docs/contents.yml"

myst_enable_extensions = ["dollarmath", "html_image"]
myst_heading_anchors = 3

default_role = "code"  # Docstrings quote code with single backticks.
autodoc_member_order = "bysource"
autodoc_default_options = {
    **dict.fromkeys(["members", "undoc-members", "show-inheritance"], True),
    "inherited-members": "BaseException, Enum, int, str, tuple",
    "exclude-members": "of",
}
napoleon_use_param = False  # Keeps "size, stars: ..." as one entry.
maximum_signature_line_length = 88
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_copy_source = html_show_copyright = False
html_static_path = html_css_files = ["site.css"]
