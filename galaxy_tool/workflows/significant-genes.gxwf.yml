class: GalaxyWorkflow
label: MixSieve significant genes
doc: From an expression matrix and a sample sheet to a report and the list of genes that differ between two groups.
license: MIT
creator:
  - class: Organization
    name: The MixSieve developers
tags: [transcriptomics, microarray]
inputs:
  Matrix:
    type: data
    doc: A row for each gene and a column for each sample. Microarray values or RNA-seq counts.
  Sample sheet:
    type: data
    doc: A row for each sample, with its name and its group.
  Column of groups:
    type: string
    default: group
    doc: Its header in the sample sheet.
  Case group:
    type: string
    doc: As the sample sheet spells it. A positive fold change is higher in this group.
  Control group:
    type: string
    doc: As the sample sheet spells it.
  False discovery rate:
    type: float
    default: 0.05
    doc: 0.05 means that about 5% of the listed genes are expected to be false.
outputs:
  Report:
    outputSource: Compare/report
  All genes:
    outputSource: Compare/results
  Significant genes:
    outputSource: Keep the significant genes/out_file1
  Significant gene IDs:
    outputSource: Keep their IDs/out_file1
steps:
  Compare:
    doc: Weight the genes, and test each of them.
    tool_id: mixsieve_compare
    tool_version: 0.2.0+galaxy0
    in:
      source|matrix: Matrix
      design|samples: Sample sheet
      design|group: Column of groups
      design|contrasts_0|case: Case group
      design|contrasts_0|control: Control group
      fdr: False discovery rate
    state:
      source:
        kind: matrix
      design:
        kind: typed
        contrasts:
          - case: {__class__: ConnectedValue}
            control: {__class__: ConnectedValue}
        combined: []
        blocks: []
      # Galaxy's form will not run a workflow that leaves a parameter out.
      model: {by: null, covariates: [], subject: null}
      genes: {rule: weights}
      prior: {kind: none}
      annotation: null
      tables: null
      testing: {method: {test: auto}, weights: auto, adjust: qvalue, min_log2_fold_change: 0, cut_seen: false}
      preparation: {scale: auto, normalize: auto, excluded: []}
      mixture: {k: null, max_k: 15}
      layout:
        id_column: null
        worksheet: null
        samples_in_rows: false
        decimal: null
        annotation_columns: []
        sample_columns: []
    out:
      report:
        rename: Report
      results:
        rename: All genes
  Keep the significant genes:
    doc: Column 8 of the results is `significant`.
    tool_id: Filter1
    tool_version: 1.1.1
    in:
      input: Compare/results
    state:
      cond: c8=='true'
      header_lines: 1
    out:
      out_file1:
        rename: Significant genes
  Drop the header:
    doc: Enrichment tools take a bare list.
    tool_id: Remove beginning1
    tool_version: 1.0.0
    in:
      input: Keep the significant genes/out_file1
    state:
      num_lines: 1
    out:
      out_file1:
        hide: true
  Keep their IDs:
    doc: Column 1 is the gene.
    tool_id: Cut1
    tool_version: 1.0.2
    in:
      input: Drop the header/out_file1
    state:
      columnList: c1
      delimiter: T
    out:
      out_file1:
        rename: Significant gene IDs
