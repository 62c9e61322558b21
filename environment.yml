name: course-report
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.12,<3.14
  - beautifulsoup4
  - chardet>=7.4
  - ipython>=9.1
  - jupyterlab
  - matplotlib-base>=3.10
  - nbclient
  - nbconvert-core>=7.16.5
  - numba
  - numpy>=2
  - pandas>=3
  - pandoc>=3.9
  - pillow
  - plotly>=6
  - pygraphviz
  - pypandoc
  - python-docx>=1.2
  - python-graphviz
  - scikit-learn>=1.6
  - scipy
  - seaborn-base>=0.13.2
  - tqdm
  - typst-py>=0.14.4
  # For the tests
  - hypothesis
  - nbval
  - openpyxl
  - pypdf
  - pytest
  # For installing this project itself
  - hatchling
  - editables
  - pip
  - pip:
      - python-calamine>=0.12
