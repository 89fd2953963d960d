# The site's pages, in the order of its sidebar.
root: README
entries:
  - file: docs/setting
  - file: docs/variants
  - file: docs/own-rules
  - file: docs/playing
  - file: docs/api
  - file: docs/commands
  - file: docs/formats
  - file: docs/screenshots
  - file: docs/techniques
  - file: docs/research
  - file: docs/datasets
  - file: docs/performance
  - file: docs/architecture
  - file: docs/promises
  - file: CHANGELOG
  - file: models/README
  - file: docs/reference
