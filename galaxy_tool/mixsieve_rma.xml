<tool id="mixsieve_rma" name="MixSieve RMA" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>turns Affymetrix CEL files into an expression matrix</description>
    <macros>
        <import>macros.xml</import>
        <token name="@RUN@">RMA${', on ' + $on_string if $on_string else ''}</token>
    </macros>
    <expand macro="ontology" operation="operation_3435"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FUNCTIONS@
mixsieve galaxy '$__tool_directory__/mixsieve_rma.xml' rma
#for $file in $cels
    '$file' --name $name_of($file)
#end for
#if $cdf
    --cdf '$cdf' --cdf-name $name_of($cdf)
#end if
$calls
$pvac
$ini
@THREADS@
--output out
    ]]></command>
    <expand macro="form"/>
    <inputs>
        <expand macro="arrays"/>
        <param argument="--calls" type="boolean" truevalue="--calls" falsevalue="" checked="false" label="Also give the MAS 5.0 detection calls" help="Present, Marginal or Absent, for each probe set on each array."/>
        <param argument="--pvac" type="boolean" truevalue="--pvac" falsevalue="" checked="false" label="Also give the PVAC scores" help="How well the probes of each set agree. With fewer than 6 arrays there are none."/>
        <param argument="--ini" type="boolean" truevalue="--ini" falsevalue="" checked="false" label="Also give the I/NI calls" help="Whether each probe set is informative. With fewer than 4 arrays there are none."/>
    </inputs>
    <outputs>
        <expand macro="summary"/>
        <data name="ini_table" format="tabular" from_work_dir="out/ini.tsv" label="MixSieve I/NI calls: @RUN@">
            <filter>ini</filter>
        </data>
        <data name="pvac_table" format="tabular" from_work_dir="out/pvac.tsv" label="MixSieve PVAC scores: @RUN@">
            <filter>pvac</filter>
        </data>
        <data name="call_table" format="tabular" from_work_dir="out/calls.tsv" label="MixSieve detection calls: @RUN@">
            <filter>calls</filter>
        </data>
        <data name="sample_checks" format="tabular" from_work_dir="out/sample_checks.tsv" label="MixSieve sample checks: @RUN@"/>
        <data name="expression" format="tabular" from_work_dir="out/expression.tsv" label="MixSieve log2 expression: @RUN@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <expand macro="test_arrays"/>
            <param name="calls" value="true"/>
            <param name="pvac" value="true"/>
            <param name="ini" value="true"/>
            <output name="expression" ftype="tabular">
                <assert_contents>
                    <has_line line="id&#9;@AWKWARD@&#9;array2&#9;array3&#9;array4&#9;array5&#9;array6"/>
                    <has_text text="10_at&#9;3.6362"/>
                    <has_n_lines n="61"/>
                </assert_contents>
            </output>
            <output name="call_table" ftype="tabular">
                <assert_contents>
                    <has_text text="&#9;A&#9;A&#9;A&#9;A&#9;A&#9;A" n="20"/>
                </assert_contents>
            </output>
            <output name="pvac_table" ftype="tabular">
                <assert_contents>
                    <has_text text="true" n="32"/>
                </assert_contents>
            </output>
            <output name="ini_table" ftype="tabular">
                <assert_contents>
                    <has_line line="id&#9;factor_variance&#9;kept"/>
                    <has_text text="true" n="28"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns the CEL files of one Affymetrix expression chip into a matrix of log2 values by RMA: background correction,
quantile normalisation and median polish, as in Bioconductor's affy. The matrix is ready for **MixSieve compare**.

**Input**

Upload the CEL files, select them in the history, and build a list. They can be of any CEL version, gzipped or not.
Unpack a ``.tar`` or ``.zip`` archive first.

The chip's layout is its CDF, or a probe table. PGF and CLF layouts are not read: for a Gene ST, Exon or Clariom
array, give a custom CDF such as Brainarray's, or export the RMA signals from Transcriptome Analysis Console.

**Outputs**

- **log2 expression**: a row for each probe set, and a column for each array.
- **sample checks**: each array's NUSE and other measures. Its ``flag`` is ``NA`` unless it looks wrong.
- **summary and notes**: what was done, and any warning.
- **detection calls**: ``P`` (Present, p below 0.04), ``M`` (Marginal, below 0.06) or ``A`` (Absent).
- **PVAC scores**: the share of each probe set's variance that its probes have in common, and whether that passes the cut.
- **I/NI calls**: ``factor_variance`` is near 0 if a set's probes vary together, and 1 if they are noise. Below 0.5 it is kept.

Detection calls and PVAC need a chip with mismatch probes. To filter by any of the three, give the CEL files straight to
**MixSieve filter** or **MixSieve compare**.
    ]]></help>
    <expand macro="citations">
        <citation type="bibtex">@article{Irizarry2003,
            author = {Irizarry, RA and Hobbs, B and Collin, F and Beazer-Barclay, YD and Antonellis, KJ and Scherf, U and Speed, TP},
            title = {Exploration, normalization, and summaries of high density oligonucleotide array probe level data},
            journal = {Biostatistics}, year = {2003}, volume = {4}, pages = {249--264}, doi = {10.1093/biostatistics/4.2.249}}</citation>
        <citation type="bibtex">@article{Liu2002,
            author = {Liu, WM and Mei, R and Di, X and Ryder, TB and Hubbell, E and Dee, S and Webster, TA and Harrington, CA and Ho, MH and Baid, J and Smeekens, SP},
            title = {Analysis of high density expression microarrays with signed-rank call algorithms},
            journal = {Bioinformatics}, year = {2002}, volume = {18}, pages = {1593--1599}}</citation>
        <citation type="bibtex">@article{Lu2011,
            author = {Lu, J and Kerns, RT and Peddada, SD and Bushel, PR},
            title = {Principal component analysis-based filtering improves detection for {Affymetrix} gene expression arrays},
            journal = {Nucleic Acids Research}, year = {2011}, volume = {39}, pages = {e86}, doi = {10.1093/nar/gkr241}}</citation>
        <citation type="bibtex">@article{Talloen2007,
            author = {Talloen, W and Clevert, DA and Hochreiter, S and Amaratunga, D and Bijnens, L and Kass, S and G{\"o}hlmann, HWH},
            title = {{I/NI}-calls for the exclusion of non-informative genes: a highly effective filtering tool for microarray data},
            journal = {Bioinformatics}, year = {2007}, volume = {23}, pages = {2897--2902}, doi = {10.1093/bioinformatics/btm478}}</citation>
    </expand>
</tool>
