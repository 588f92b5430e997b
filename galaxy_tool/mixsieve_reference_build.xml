<tool id="mixsieve_reference_build" name="MixSieve reference build" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>learns each gene's noise from earlier studies</description>
    <macros>
        <import>macros.xml</import>
        <token name="@RUN@">build#for $each in $accessions# ${each.accession}#end for#, normalisation ${preparation.normalize}${', on ' + $on_string if $on_string else ''}</token>
    </macros>
    <expand macro="ontology" operation="operation_3658"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
#import re
@FUNCTIONS@
mixsieve galaxy '$__tool_directory__/mixsieve_reference_build.xml' reference build
#for $study in $studies
    '$study' --name $name_of($study)
#end for
#for $each in $accessions
    $word($each.accession) --name $word(str($each.accession).upper())
#end for
#for $sheet in $sheets
    #set $study_name = re.sub(r'(?i)([._ -]samples)?(\.(tsv|csv|txt|tabular|xlsx?|cls))?\Z', '', $sheet.element_identifier, count=1)
    --samples $word($study_name) '$sheet' --samples-name $name_of($sheet)
#end for
--group $word($group)
$shareable
@PREPARATION@
@LAYOUT@
@THREADS@
--output reference.parquet
&& mixsieve reference show reference.parquet --output out > /dev/null
    ]]></command>
    <expand macro="environment"/>
    <expand macro="form"/>
    <inputs>
        <param name="studies" type="data_collection" collection_type="list" format="data" optional="true" label="Studies" help="A collection with a matrix for each study. Give this, GEO accessions, or both."/>
        <repeat name="accessions" title="Study from GEO">
            <expand macro="accession"/>
        </repeat>
        <param name="sheets" argument="--samples" type="data_collection" collection_type="list" format="data" optional="true" label="Sample sheets" help="They keep the differences between a study's groups out of its noise. Name each after its study: liver.samples.tsv goes with liver.tsv. Not every study needs one."/>
        <expand macro="text" argument="--group" value="group" label="The sheets' column of groups"/>
        <param argument="--shareable" type="boolean" truevalue="--shareable" falsevalue="" checked="false" label="Make it shareable" help="Keeps only rounded summaries across the studies: no sample's name or value. MixSieve then cannot tell you if an experiment's own samples are in it."/>
        <expand macro="preparation">
            <param argument="--normalize" type="select" label="Bring all samples to one distribution">
                <option value="quantile" selected="true">Yes</option>
                <option value="none">No, the studies were normalised together</option>
            </param>
        </expand>
        <expand macro="layout"/>
    </inputs>
    <outputs>
        <expand macro="summary"/>
        <data name="modes_plot" format="png" from_work_dir="out/figures/modes.png" label="MixSieve plot of the numbers of modes: @RUN@"/>
        <data name="gene_table" format="tabular" from_work_dir="out/reference_genes.tsv" label="MixSieve variances of the reference: @RUN@"/>
        <data name="study_table" format="tabular" from_work_dir="out/reference_studies.tsv" label="MixSieve studies of the reference: @RUN@"/>
        <data name="reference" format="parquet" from_work_dir="reference.parquet" label="MixSieve reference: @RUN@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="studies">
                <collection type="list">
                    <element name="first.tsv" value="matrix.tsv" ftype="tabular"/>
                    <element name="@AWKWARD@" value="earlier_study.tsv" ftype="tabular"/>
                </collection>
            </param>
            <param name="sheets">
                <collection type="list">
                    <element name="first.samples.tsv" value="samples.tsv" ftype="tabular"/>
                </collection>
            </param>
            <output name="reference" ftype="parquet">
                <assert_contents>
                    <has_size min="10000"/>
                </assert_contents>
            </output>
            <output name="gene_table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="601"/>
                </assert_contents>
            </output>
            <output name="study_table" ftype="tabular">
                <assert_contents>
                    <has_text text="@AWKWARD@"/>
                    <has_n_lines n="3"/>
                </assert_contents>
            </output>
            <output name="modes_plot" ftype="png">
                <assert_contents>
                    <has_image_width min="300"/>
                </assert_contents>
            </output>
            <assert_stdout>
                <has_text text="first.tsv: 12 arrays, 600 genes, log2, 3 groups by group"/>
            </assert_stdout>
        </test>
        <test expect_num_outputs="5">
            <param name="studies">
                <collection type="list">
                    <element name="first.tsv" value="matrix.tsv" ftype="tabular"/>
                </collection>
            </param>
            <param name="shareable" value="true"/>
            <assert_command>
                <has_text text="--shareable"/>
            </assert_command>
            <assert_stdout>
                <has_text text="600 genes, 12 arrays of 1 study"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

With two or three samples a group, a gene's noise cannot be measured well. This tool measures it once, from earlier
studies like yours, and saves it as a *reference*. Give that to **MixSieve compare**, which uses it beside
its built-in one, and learns from your experiment how far to trust each.

The studies are aligned by gene ID and brought to one distribution. Each gene then gets a Gaussian mixture, so that
a gene which is switched on in some arrays and off in others is not mistaken for a noisy one (Kim et al. 2010).

**Input**

Each study is a matrix of genes by samples: a text table, Excel, GCT or GEO file, with log2 or unlogged values.
Detection calls and tables of scores are no studies, and are refused.
Leave out the experiment that you will analyse with the reference.

A sample sheet has a row for each sample, with its name and its group. GEO and GCT 1.3 files bring their own.

**Outputs**

- **reference**: one Parquet file, which also opens in the MixSieve app. An administrator can offer it to every user.
  It keeps the build's notes, which **MixSieve compare** repeats in its report.
- **summary and notes**: what was built, and every warning.
- **studies**: what was read from each study, and which groups were allowed for. Check this first.
- **variances**: each gene's number of modes and its variances.
- **plot of the numbers of modes**: how many genes have one, two or more.
    ]]></help>
    <expand macro="citations">
        <expand macro="cite_gmixbayes"/>
    </expand>
</tool>
