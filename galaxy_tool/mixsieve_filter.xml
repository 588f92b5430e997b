<tool id="mixsieve_filter" name="MixSieve filter" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>removes silent or flat genes or proteins from a matrix</description>
    <macros>
        <import>macros.xml</import>
        <import>macros_analysis.xml</import>
        <import>macros_figure.xml</import>
        <token name="@RUN@">cut @CUT@${', on ' + $on_string if $on_string else ''}</token>
    </macros>
    <expand macro="ontology" operation="operation_3695"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FUNCTIONS@
mixsieve galaxy '$__tool_directory__/mixsieve_filter.xml' filter
@SOURCE@
@RULE@
@RARE_OPTIONS@
$workbook
@THREADS@
--output out
    ]]></command>
    <expand macro="environment"/>
    <expand macro="form"/>
    <inputs>
        <expand macro="source"/>
        <expand macro="rules" label="What to remove" help="To choose components yourself, run once and look at the mixture plot.">
            <token name="options">
                <option value="auto" selected="true">Find the cut automatically</option>
            </token>
            <token name="cases"/>
        </expand>
        <expand macro="annotation"/>
        <expand macro="workbook_option"/>
        <expand macro="figure_options"/>
        <expand macro="rare_options"/>
    </inputs>
    <outputs>
        <expand macro="workbook"/>
        <expand macro="record_and_plots"/>
        <expand macro="gene_table"/>
        <expand macro="filtered_matrix"/>
    </outputs>
    <tests>
        <!-- The defaults, on RNA-seq counts with one file a sample. -->
        <test expect_num_outputs="8">
            <conditional name="source">
                <param name="kind" value="collection"/>
                <param name="files">
                    <collection type="list">
                        <element name="@AWKWARD@" value="A1.counts.tsv" ftype="tabular"/>
                        <element name="BCR/ABL 2" value="A2.counts.tsv" ftype="tabular"/>
                        <element name="B1.htseq.out" value="B1.counts.tsv" ftype="tabular"/>
                    </collection>
                </param>
            </conditional>
            <output name="filtered" ftype="tabular">
                <assert_contents>
                    <has_text text="&#9;@AWKWARD@&#9;BCR/ABL 2&#9;B1"/>
                    <has_line_matching expression="g600\t\d+\t\d+\t\d+"/>
                    <not_has_text text="__no_feature"/>
                    <has_n_lines n="401" delta="10"/>
                </assert_contents>
            </output>
            <output name="gene_table" ftype="tabular">
                <assert_contents>
                    <has_line line="id&#9;signal&#9;component&#9;kept&#9;reason"/>
                    <has_n_lines n="601"/>
                </assert_contents>
            </output>
            <output name="sample_checks" ftype="tabular">
                <assert_contents>
                    <has_text text="sample&#9;group&#9;library_size&#9;"/>
                    <has_n_lines n="4"/>
                </assert_contents>
            </output>
            <output name="record" ftype="json">
                <assert_contents>
                    <has_text text="&quot;scale&quot;: &quot;counts&quot;"/>
                </assert_contents>
            </output>
            <expand macro="has_mixture_plot"/>
            <output_collection name="plots" type="list" min="7"/>
        </test>
        <!-- Chosen components and the rare options, on a workbook. -->
        <test expect_num_outputs="7">
            <expand macro="no_figures"/>
            <conditional name="source">
                <param name="kind" value="matrix"/>
                <param name="matrix" value="matrix.xlsx" ftype="xlsx"/>
            </conditional>
            <conditional name="genes">
                <param name="rule" value="components"/>
                <param name="remove" value="1"/>
            </conditional>
            <section name="preparation">
                <param name="scale" value="log2"/>
                <param name="normalize" value="quantile"/>
                <repeat name="excluded">
                    <param name="exclude" value="C4"/>
                </repeat>
            </section>
            <section name="mixture">
                <param name="k" value="2"/>
            </section>
            <section name="layout">
                <param name="id_column" value="gene"/>
                <param name="worksheet" value="@AWKWARD@"/>
                <param name="decimal" value="."/>
                <repeat name="annotation_columns">
                    <param name="annotation_column" value="C3"/>
                </repeat>
            </section>
            <output name="gene_table" ftype="tabular">
                <assert_contents>
                    <has_text text="&#9;1&#9;false&#9;" n="200" delta="3"/>
                    <has_text text="&#9;2&#9;true&#9;" n="400" delta="3"/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text text="600 genes, 10 of 11 samples"/>
                <has_text text="2 components of the mean log2 expression, as set"/>
            </assert_stdout>
        </test>
        <!-- Salmon's transcripts, summed by a table. -->
        <test expect_num_outputs="7">
            <expand macro="no_figures"/>
            <conditional name="source">
                <param name="kind" value="collection"/>
                <param name="files">
                    <collection type="list">
                        <element name="ko 1" value="ko1.quant.tsv" ftype="tabular"/>
                        <element name="wt 1" value="wt1.quant.tsv" ftype="tabular"/>
                    </collection>
                </param>
            </conditional>
            <param name="annotation" value="tx2gene.csv" ftype="csv"/>
            <section name="preparation">
                <param name="ignore_lengths" value="true"/>
            </section>
            <output name="filtered" ftype="tabular">
                <assert_contents>
                    <has_line line="gene_id&#9;ko 1&#9;wt 1"/>
                </assert_contents>
            </output>
            <output name="gene_table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="241"/>
                </assert_contents>
            </output>
            <output name="record" ftype="json">
                <assert_contents>
                    <has_text text="Summed 718 transcripts to 240 genes"/>
                    <has_text text="&quot;ignore_lengths&quot;: true"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Many genes of a study are not expressed, or hardly vary. They cannot be found to differ, yet testing them makes
it harder for the other genes to pass the false discovery rate. This tool fits a Gaussian mixture to one number
for each gene, its mean or its variance, and removes the genes of the lowest components. It never looks at the groups.

|figure|

The mixture plot of a leukemia study (Chiaretti et al. 2004). To set the cut yourself, run the tool again, choose
*Remove the components that I choose*, and type their numbers.

Use this tool to prepare a matrix for another one, such as DESeq2, edgeR or limma. Those share information between
genes, so filter for them by the **mean**: after a variance filter their p-values are too small. To find the
genes that differ between groups in one step, use **MixSieve compare**.

**Input**

@MATRIX_HELP@

**Outputs**

- **filtered matrix**: the kept rows, with the values as they came in. Counts stay counts.
- **why each row stayed or went**: every gene's ``signal``, ``component``, ``kept`` and ``reason``.

@COMMON_OUTPUTS_HELP@

@FIGURE@
    ]]></help>
    <expand macro="citations">
        <expand macro="cite_independent_filtering"/>
    </expand>
</tool>
