# The package behind the Galaxy tools' <requirement>. It has no Qt. docs/galaxy.md says how to build it.
package:
  name: mixsieve
  version: "0.3.0"

source:
  path: ../..

build:
  number: 0
  noarch: python
  script: python -m pip install . --no-deps --no-build-isolation
  python:
    entry_points:
      - mixsieve = mixsieve.cli:main

requirements:
  host:
    - python >=3.11
    - pip
    - hatchling >=1.27
  run:
    - python >=3.11
    - beautifulsoup4 >=4.13
    - click >=8.2
    - filelock >=4
    - jinja2 >=3.1
    - loky >=3.5
    - matplotlib-base >=3.9
    - numpy >=2.0
    - pandas >=2.2
    - platformdirs >=4
    - pyarrow >=20
    - python-calamine >=0.6.1
    - rich >=13.7
    - scikit-learn >=1.6
    - scipy >=1.13
    - threadpoolctl >=3.1
    - xlsxwriter >=3.2

tests:
  - script:
      - python installer/check_copy.py mixsieve
    files:
      source:
        - installer/check_copy.py

about:
  summary: Find the genes and pathways that differ in RNA-seq, proteomics or microarray data
  license: MIT AND Apache-2.0 AND Artistic-2.0 AND CC-BY-4.0 AND CC0-1.0 AND LGPL-2.0-or-later AND OFL-1.1
  license_file:
    - LICENSE
    - core/mixsieve/example/LICENSE.txt
    - core/mixsieve/genes/shipped/LICENSE.txt
    - core/mixsieve/reference/shipped/LICENSE.txt
    - gui/mixsieve_gui/assets/OFL.txt
