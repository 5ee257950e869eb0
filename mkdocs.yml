site_name: rconformal
site_description: rtemis's conformal prediction and vennabers' calibration, with R's answers and without R
use_directory_urls: false  # so that site/ can be browsed without a server
extra_css: [wide.css]
theme:
  name: material
  font: false
  features: [content.code.copy, content.tabs.link, navigation.sections]
markdown_extensions:
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
validation:
  anchors: warn
  omitted_files: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            docstring_options:
              warn_missing_types: false
            docstring_section_style: list
            filters: ["!^_"]
            heading_level: 3
            separate_signature: true
            show_bases: false
            show_overloads: false
            show_root_heading: true
            show_root_full_path: false
            show_source: false
nav:
  - Overview: index.md
  - migration.md
  - r-models.md
  - Methods:
      - methods/split.md
      - methods/sets.md
      - methods/cqr.md
      - methods/cv-plus.md
      - methods/cross-conformal.md
      - methods/venn-abers.md
      - methods/venn-abers-regression.md
      - methods/diagnostics.md
  - Guides:
      - walkthrough.md
      - learners.md
      - workflows.md
      - data.md
      - saving.md
      - crosscheck.md
  - Reference:
      - reference/rtemis.md
      - reference/vennabers.md
      - reference/r.md
      - reference/bridge.md
      - differences.md
      - speed.md
      - architecture.md
