class: GalaxyWorkflow
label: MixSieve significant genes
doc: From an expression matrix and its groups to a report and the list of genes that differ between two groups.
license: MIT
creator:
  - class: Organization
    name: The MixSieve developers
tags: [transcriptomics, microarray]
inputs:
  Matrix:
    position: {left: 0, top: 0}
    type: data
    # Galaxy would fill a required input with the newest dataset, whatever that is.
    optional: true
    doc: Needed. A row for each gene and a column for each sample. RNA-seq counts, protein intensities or microarray values.
  Sample sheet:
    position: {left: 0, top: 110}
    type: data
    optional: true
    doc: A row for each sample, with its name and its group. GEO and GCT 1.3 files need none.
  Column of groups:
    position: {left: 0, top: 220}
    type: string
    default: group
    doc: Its header in the sample sheet. In a GEO file, a sample characteristic such as disease state.
  Case group:
    position: {left: 0, top: 330}
    type: string
    doc: As the sample sheet spells it. A positive fold change is higher in this group.
  Control group:
    position: {left: 0, top: 440}
    type: string
    doc: As the sample sheet spells it.
  Pairing or batch:
    position: {left: 0, top: 550}
    type: string
    optional: true
    doc: The header of a column to allow for, such as the patient of paired samples.
  False discovery rate:
    position: {left: 0, top: 660}
    type: float
    default: 0.05
    doc: 0.05 means that about 5% of the listed genes are expected to be false.
outputs:
  Report:
    outputSource: Compare/report
  Summary and notes:
    outputSource: Compare/summary
  Pathways:
    outputSource: Compare/gene_sets
  Table:
    outputSource: Compare/comparisons
  Figures:
    outputSource: Compare/plots
  All genes:
    outputSource: Compare/results
  Significant genes:
    outputSource: Keep the significant genes/out_file1
  Significant gene IDs:
    outputSource: Keep their IDs/out_file1
steps:
  Compare:
    position: {left: 320, top: 0}
    doc: Weight the genes, and test each of them.
    tool_id: mixsieve_compare
    tool_version: 0.3.0+galaxy0
    in:
      source|matrix: Matrix
      design|samples: Sample sheet
      design|group: Column of groups
      design|case: Case group
      design|control: Control group
      design|blocks_0|block: Pairing or batch
      fdr: False discovery rate
    state:
      source:
        kind: matrix
      design:
        kind: typed
        further: []
        combined: []
        blocks:
          - block: {__class__: ConnectedValue}
      # Galaxy's form will not run a workflow that leaves a parameter out.
      model: {by: null, covariates: [], subject: null}
      method: mixsieve
      genes: {rule: weights}
      prior: {kind: auto}
      annotation: null
      platform: null
      species: auto
      own_genes: null
      tables: [gene_sets]
      pathways: {gene_sets: [hallmark, reactome, wikipathways, go], gmt: null}
      several: {patterns: null, renamed: [], overlapped: []}
      look: {title: null, comments: null, style: null, logo: null, shown: []}
      workbook: false
      figures: {format: pdf, width: null, height: null}
      testing: {method: {test: auto}, weights: auto, adjust: qvalue, min_log2_fold_change: 0, cut_seen: false}
      preparation: {scale: auto, normalize: auto, normalize_to: null, keep_transcripts: false, ignore_lengths: false, excluded: []}
      mixture: {k: null, max_k: 15}
      layout:
        id_column: null
        measure: null
        worksheet: null
        samples_in_rows: false
        decimal: null
        annotation_columns: []
        sample_columns: []
    out:
      report:
        rename: "Report: ${Case group} vs ${Control group}"
      summary:
        rename: "Summary and notes: ${Case group} vs ${Control group}"
      gene_sets:
        rename: "Pathways: ${Case group} vs ${Control group}"
      comparisons:
        rename: "Table: ${Case group} vs ${Control group}"
      plots:
        rename: "Figures: ${Case group} vs ${Control group}"
      results:
        rename: "All genes: ${Case group} vs ${Control group}"
  Keep the significant genes:
    position: {left: 640, top: 100}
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
        rename: "Significant genes: ${Case group} vs ${Control group}"
  Drop the header:
    position: {left: 640, top: 330}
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
    position: {left: 640, top: 540}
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
        rename: "Significant gene IDs: ${Case group} vs ${Control group}"
