# Everything that `make test`, `make lint`, `make docs` and `make benchmark` need. R is not among it.
name: rconformal
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  - hatchling
  - editables
  - python-build
  # The package
  - numpy>=2.0
  - scipy>=1.13
  - pandas>=2.2
  - scikit-learn>=1.6
  - matplotlib-base>=3.8
  - joblib>=1.4
  - tqdm>=4.66
  - numba>=0.60
  - python-xxhash>=3.4
  - lightgbm>=4.5
  # Tests
  - pytest
  - pytest-xdist
  - syrupy
  - hypothesis
  - polars
  - pyarrow
  - distributed
  # Lint
  - ruff
  - mypy
  - pandas-stubs
  # Docs
  - mkdocs
  - mkdocs-material
  - mkdocstrings-python
  # Benchmark
  - crepes
