name: mixsieve
owner: mixsieve
description: Differential expression for RNA-seq, proteomics and microarrays, with pathways and a report
long_description: |
  MixSieve fits a Gaussian mixture to the genes' expression levels or variances. It removes or
  down-weights the non-informative genes, and tests the others and their pathways.
  It reads RNA-seq counts, protein intensities, microarray matrices, GEO records and Affymetrix CEL files.
categories:
  - Transcriptomics
  - Statistics
type: unrestricted
exclude:
  - local
  - workflows
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "{{ tool_name }}, from the MixSieve suite"
suite:
  name: suite_mixsieve
  description: Differential expression for RNA-seq, proteomics and microarrays, with pathways and a report
  type: repository_suite_definition
