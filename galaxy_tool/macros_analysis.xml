<!-- What filter and compare share: the matrix, the rules, the outputs and their help. -->
<macros>
    <xml name="source">
        <conditional name="source">
            <param name="kind" type="select" label="Expression data">
                <option value="matrix" selected="true">One matrix, with a column for each sample</option>
                <option value="collection">A collection with one file a sample</option>
                <option value="arrays">Affymetrix CEL files</option>
                <option value="geo">A GEO accession</option>
            </param>
            <when value="matrix">
                <param name="matrix" type="data" format="data" optional="true" label="Matrix" help="Needed. RNA-seq counts, protein intensities or microarray values, as a text table, Excel, GCT or GEO file. Choose a collection to analyse each of its matrices separately.">
                    <expand macro="only" types="@TABLES@"/>
                </param>
            </when>
            <when value="collection">
                <param name="files" type="data_collection" collection_type="list" format="data" optional="true" label="Files" help="Needed. From htseq-count, featureCounts, STAR, Salmon, kallisto or RSEM. Transcripts are summed to genes. A sample takes the name in its file's header, or else its element's name."/>
            </when>
            <when value="arrays">
                <expand macro="arrays"/>
            </when>
            <when value="geo">
                <expand macro="accession"/>
            </when>
        </conditional>
    </xml>
    <token name="@SOURCE@"><![CDATA[
#if $source.kind == 'matrix'
    #if $source.matrix
        '$source.matrix' --name $name_of($source.matrix)
    #end if
#elif $source.kind == 'geo'
    $word($source.accession)
#else
    #for $file in ($source.cels if $source.kind == 'arrays' else $source.files)
        '$file' --name $name_of($file)
    #end for
#end if
#if $source.kind == 'arrays' and $source.cdf
    --cdf '$source.cdf' --cdf-name $name_of($source.cdf)
#end if
#if $annotation
    --annotation '$annotation' --annotation-name $name_of($annotation)
#elif $platform
    --annotation $word($platform)
#end if
--species $species
    ]]></token>
    <xml name="annotation">
        <param argument="--annotation" type="data" format="data" optional="true" label="Annotation table" help="Its columns, such as gene symbols, are added to the results. One of them must hold the matrix's IDs. For transcripts, give a GTF or a transcript-to-gene table; Ensembl's human and mouse ones need none.">
            <expand macro="only" types="@TABLES@,gtf,gtf.gz,gff"/>
        </param>
        <param name="platform" type="text" optional="true" label="Or a GEO platform" help="Such as GPL570, for a chip whose IDs are not recognised. The job downloads its annotation from NCBI.">
            <validator type="regex" message="Type a platform such as GPL570.">(?i)(\s*GPL[0-9]+\s*)?$</validator>
            <expand macro="verbatim"/>
        </param>
        <param argument="--species" type="select" label="Species" help="For gene symbols and pathways, which are built in. Symbols in your own table win.">
            <option value="auto" selected="true">Detect it from the IDs</option>
            <option value="human">Human</option>
            <option value="mouse">Mouse</option>
            <option value="rat">Rat</option>
            <option value="zebrafish">Zebrafish</option>
            <option value="fly">Fly (Drosophila melanogaster)</option>
            <option value="worm">Worm (Caenorhabditis elegans)</option>
            <option value="yeast">Budding yeast (Saccharomyces cerevisiae)</option>
            <option value="fission-yeast">Fission yeast (Schizosaccharomyces pombe)</option>
            <option value="macaque">Macaque (Macaca mulatta)</option>
            <option value="chimpanzee">Chimpanzee</option>
            <option value="pig">Pig</option>
            <option value="cow">Cow</option>
            <option value="horse">Horse</option>
            <option value="dog">Dog</option>
            <option value="cat">Cat</option>
            <option value="chicken">Chicken</option>
            <option value="frog">Frog (Xenopus tropicalis)</option>
            <option value="none">Another: use no built-in names</option>
        </param>
    </xml>

    <xml name="rules" tokens="label,help">
        <conditional name="genes">
            <param argument="--rule" type="select" label="@LABEL@" help="@HELP@">
                <yield name="options"/>
                <option value="components">Remove the components that I choose</option>
                <option value="percent">Remove a percentage</option>
                <option value="threshold">Remove what is below a threshold</option>
                <option value="kmeans">Advanced: Remove the components that k-means sets apart</option>
                <option value="top3">Advanced: Keep the top three components</option>
                <option value="detection">Remove probe sets that are Absent on every array (CEL files only)</option>
                <option value="pvac">Remove probe sets whose probes disagree: PVAC (CEL files only)</option>
                <option value="ini">Remove non-informative probe sets: I/NI calls (CEL files only)</option>
                <option value="none">Keep everything</option>
            </param>
            <yield name="cases"/>
            <when value="auto">
                <expand macro="signal"/>
            </when>
            <when value="components">
                <expand macro="signal"/>
                <param argument="--remove" type="text" optional="false" label="Components to remove" help="Their numbers in the mixture plot of an earlier run, such as 1,2. Keep the data, the groups and the signal as they were in that run.">
                    <validator type="regex" message="Type component numbers, such as 1,2.">[ ,]*[1-9][0-9, ]*$</validator>
                    <expand macro="verbatim"/>
                </param>
            </when>
            <when value="percent">
                <expand macro="signal"/>
                <param argument="--percent" type="float" value="" min="0" max="100" label="Percentage to remove" help="The rows with the lowest signal go."/>
            </when>
            <when value="threshold">
                <expand macro="signal"/>
                <param argument="--threshold" type="float" value="" label="Threshold" help="A value on the horizontal axis of the mixture plot, not a percentage."/>
            </when>
            <when value="kmeans">
                <expand macro="signal"/>
            </when>
            <when value="top3">
                <expand macro="signal"/>
            </when>
            <when value="detection"/>
            <when value="pvac"/>
            <when value="ini"/>
            <when value="none"/>
        </conditional>
    </xml>
    <xml name="signal">
        <param argument="--signal" type="select" label="Judge each row by">
            <option value="mean" selected="true">Its mean expression</option>
            <option value="linear-variance">The variance of its unlogged values</option>
            <option value="log-variance">The variance of its log2 values</option>
        </param>
    </xml>
    <token name="@RULE@"><![CDATA[
#if $genes.rule != 'weights'
    --rule $genes.rule
#end if
#if 'signal' in $genes
    --signal $genes.signal
#end if
#if $genes.rule == 'components'
    --remove $word($genes.remove)
#elif $genes.rule == 'percent'
    --percent $genes.percent
#elif $genes.rule == 'threshold'
    --threshold $genes.threshold
#end if
    ]]></token>

    <!-- For the outputs' names. -->
    <token name="@CUT@">${genes.rule}#for $key in ('remove', 'percent', 'threshold')##if $key in $genes# ${genes[$key]}#end if##end for##if 'signal' in $genes# by ${genes.signal}#end if#</token>

    <xml name="rare_options">
        <expand macro="preparation">
            <param argument="--normalize" type="select" label="Normalisation" help="Counts that are left as they are will not be scaled by their libraries' sizes.">
                <option value="auto" selected="true">Even out the samples' levels for a comparison (recommended)</option>
                <option value="quantile">Give all samples one distribution, by quantiles</option>
                <option value="none">Leave the values as they are</option>
            </param>
            <yield/>
            <param argument="--keep-transcripts" type="boolean" truevalue="--keep-transcripts" falsevalue="" checked="false" label="Keep the transcripts apart" help="By default they are summed to genes."/>
            <param argument="--ignore-lengths" type="boolean" truevalue="--ignore-lengths" falsevalue="" checked="false" label="Ignore the genes' lengths" help="For 3′-tagged libraries, such as QuantSeq. By default the counts of Salmon, kallisto and RSEM are corrected for length, as tximport does."/>
        </expand>
        <section name="mixture" title="Advanced: number of components">
            <param argument="--k" type="integer" optional="true" min="1" max="20" label="Number of components" help="Leave this empty to choose it by BIC."/>
            <param argument="--max-k" type="integer" value="15" min="1" max="20" label="The most components to try"/>
        </section>
        <expand macro="layout"/>
    </xml>
    <token name="@RARE_OPTIONS@"><![CDATA[
@PREPARATION@
$preparation.keep_transcripts
$preparation.ignore_lengths
#if str($mixture.k)
    --k $mixture.k
#end if
--max-k $mixture.max_k
@LAYOUT@
    ]]></token>

    <!-- The last output is at the top of the history, so each tool lists its main table after these. -->
    <xml name="record_and_plots">
        <expand macro="summary"/>
        <data name="record" format="json" from_work_dir="out/run.json" label="MixSieve run.json: @RUN@"/>
        <collection name="plots" type="list" label="MixSieve figures: @RUN@">
            <discover_datasets pattern="__designation_and_ext__" directory="figures"/>
            <filter>figures['format'] != 'none'</filter>
        </collection>
        <data name="sample_checks" format="tabular" from_work_dir="out/sample_checks.tsv" label="MixSieve sample checks: @RUN@"/>
        <data name="mixture_plot" format="png" from_work_dir="out/figures/mixture.png" label="MixSieve mixture plot: @RUN@"/>
        <data name="report" format="html" from_work_dir="out/report.html" label="MixSieve report: @RUN@"/>
    </xml>
    <xml name="workbook_option">
        <param argument="--workbook" type="boolean" truevalue="--workbook" falsevalue="" checked="false" label="Also make an Excel workbook" help="It holds the main tables and the methods, with names such as SEPT2 kept as text."/>
    </xml>
    <xml name="figure_options">
        <conditional name="figures">
            <!-- Galaxy reads every pixel of a PNG in Python, which takes longer than most analyses. -->
            <param name="format" type="select" label="A file for each figure" help="PDF and SVG stay sharp at any size, and can be edited. The report shows the figures in any case.">
                <option value="pdf" selected="true">PDF</option>
                <option value="svg">SVG</option>
                <option value="png">PNG at 300 dpi (takes Galaxy several minutes)</option>
                <option value="none">None</option>
            </param>
            <when value="pdf"><expand macro="figure_size"/></when>
            <when value="svg"><expand macro="figure_size"/></when>
            <when value="png"><expand macro="figure_size"/></when>
            <when value="none"/>
        </conditional>
    </xml>
    <xml name="figure_size">
        <param name="width" type="float" optional="true" min="30" max="600" label="Width in mm" help="A journal's column is about 85, and its page 180. With no size here or in a style file, each figure has the size that suits it."/>
        <param name="height" type="float" optional="true" min="30" max="600" label="Height in mm" help="If you give only one side, the figures are 4 wide to 3 high."/>
    </xml>
    <xml name="workbook">
        <data name="workbook_file" format="xlsx" from_work_dir="out/results.xlsx" label="MixSieve workbook: @RUN@">
            <filter>workbook</filter>
        </data>
    </xml>
    <xml name="gene_table">
        <data name="gene_table" format="tabular" from_work_dir="out/genes.tsv" label="MixSieve table of why each row stayed or went: @RUN@">
            <yield/>
        </data>
    </xml>
    <xml name="filtered_matrix">
        <data name="filtered" format="tabular" from_work_dir="out/filtered.tsv" label="MixSieve filtered matrix: @RUN@">
            <yield/>
        </data>
    </xml>

    <xml name="no_figures">
        <conditional name="figures">
            <param name="format" value="none"/>
        </conditional>
    </xml>
    <xml name="has_mixture_plot">
        <output name="mixture_plot" ftype="png">
            <assert_contents>
                <has_image_width min="600"/>
            </assert_contents>
        </output>
    </xml>

    <token name="@MATRIX_HELP@"><![CDATA[
A **matrix** has a header, a row for each gene and a column for each sample::

    gene      KO_1   KO_2   WT_1   WT_2
    1000_at   7.59   7.47   7.57   7.38
    1001_at   5.04   4.93   4.79   4.92

It can hold log2 values, unlogged intensities or raw RNA-seq counts: MixSieve finds which, and says so.
Columns of text, such as gene symbols, are carried into the outputs. Text tables, Excel, GCT, GEO series matrix
and GDS SOFT files all open as they are. CEL files are first turned into a matrix by RMA.
]]></token>
    <token name="@COMMON_OUTPUTS_HELP@"><![CDATA[
- **summary and notes**: what was done, and what you should know before you trust the result. Read it first.
- **report**: one page with the result, the figures, and a methods paragraph for your paper. If Galaxy shows it
  as code or without its pictures, download it, or ask your administrator to allow this tool's HTML.
- **sample checks**: each sample's measures. Its ``flag`` is ``NA`` unless it looks like an outlier, a failure, a
  duplicate, another group or the other sex; ``note`` then says what to do. No sample is left out unless you say so.
- **figures**: a file for each figure, in the format and at the size that you chose.
- **mixture plot**: the genes' histogram with the numbered components.
- **run.json**: the saved analysis. Download it with the input datasets to go on in the MixSieve app, or with
  ``mixsieve rerun``.
]]></token>
</macros>
