name: course-report
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - pandoc>=3.9  # The one that pip brings is an Intel program, even on Apple Silicon.
  - pip
  - pip:
      - --editable .[test]
