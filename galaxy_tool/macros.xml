<macros>
    <token name="@TOOL_VERSION@">0.3.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">26.1</token>

    <xml name="ontology" tokens="operation">
        <edam_topics>
            <edam_topic>topic_0203</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>@OPERATION@</edam_operation>
        </edam_operations>
    </xml>
    <xml name="requirements">
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">mixsieve</requirement>
        </requirements>
        <!-- A job words its messages with the form's labels, so a remote one needs these too. -->
        <required_files>
            <include type="glob" path="*.xml"/>
        </required_files>
        <version_command>mixsieve --version</version_command>
    </xml>
    <!-- From this a job knows which fields were shown, and what was in them. -->
    <xml name="form">
        <configfiles>
            <inputs name="form" filename="form.json" data_style="paths"/>
        </configfiles>
    </xml>
    <!-- Both caches go in the job's folder, so a job needs no home. -->
    <xml name="environment">
        <environment_variables>
            <environment_variable name="MIXSIEVE_CACHE">geo</environment_variable>
            <environment_variable name="MPLCONFIGDIR">matplotlib</environment_variable>
        </environment_variables>
    </xml>

    <!-- Galaxy's sanitizer would turn a group such as "ΔKO #2" into another name. So text is left as it is,
         and reaches the shell only through $word or $name_of, which quote it. -->
    <xml name="verbatim">
        <sanitizer sanitize="false"/>
    </xml>
    <token name="@FUNCTIONS@"><![CDATA[
#import shlex
#def word($text)
    #return shlex.quote(str($text).strip())
#end def
#def name_of($dataset)
    #set $name = $dataset.element_identifier
    #return $word(getattr($name, 'unsanitized', $name))
#end def
    ]]></token>
    <token name="@THREADS@">--threads "\${GALAXY_SLOTS:-1}"</token>
    <xml name="filled_in">
        <expand macro="verbatim"/>
        <validator type="empty_field" message="Fill this in."/>
    </xml>
    <xml name="text" tokens="argument,label" token_help="" token_value="">
        <param argument="@ARGUMENT@" type="text" value="@VALUE@" optional="false" label="@LABEL@" help="@HELP@">
            <expand macro="filled_in"/>
        </param>
    </xml>
    <xml name="optional_text" tokens="argument,label" token_help="">
        <param argument="@ARGUMENT@" type="text" optional="true" label="@LABEL@" help="@HELP@">
            <expand macro="verbatim"/>
        </param>
    </xml>

    <!-- Every field for a dataset or a collection is optional and has the format "data".
         Galaxy fills a required field with the newest thing that it can convert to one of the field's formats, and puts
         the converted datasets in place of a list's own. A format also takes in its subtypes: HTML and JSON are "txt".
         Nothing is ever converted to "data". This filter, which a collection's field cannot have, goes by the exact type.
         A job refuses an empty field whose help starts with "Needed". -->
    <xml name="only" tokens="types">
        <options options_filter_attribute="ext">
            <filter type="add_value" value="@TYPES@"/>
            <filter type="multiple_splitter" column="0" separator=","/>
        </options>
    </xml>
    <token name="@TEXT@">tabular,tsv,csv,txt</token>
    <!-- MixSieve tells a format from the content. Galaxy takes STAR's counts for BED, other numbers for intervals or mothur's
         tables, and text that is not UTF-8 for "data" or "binary". -->
    <token name="@TABLES@">@TEXT@,tabular.gz,gz,xlsx,xls,excel.xls,parquet,data,binary,bed,interval,geocsv,mothur.axes,mothur.freq,mothur.map,mothur.pair.dist,mothur.quan,mothur.ref.taxonomy</token>
    <xml name="accession">
        <param name="accession" type="text" optional="false" label="GEO accession" help="A series such as GSE20986, one platform of a series such as GSE6956-GPL571, or a DataSet such as GDS507. The job downloads it from NCBI.">
            <validator type="regex" message="Type an accession such as GSE20986, GSE6956-GPL571 or GDS507.">(?i)\s*(GSE[0-9]+(-GPL[0-9]+)?|GDS[0-9]+)\s*$</validator>
            <expand macro="verbatim"/>
        </param>
    </xml>

    <!-- Galaxy takes a text CDF for JSON, because it starts with a bracket. -->
    <xml name="arrays">
        <param name="cels" type="data_collection" collection_type="list" format="data" optional="true" label="CEL files" help="Needed. A collection of arrays of one chip. Each sample takes its element's name, without .CEL and .gz."/>
        <param argument="--cdf" type="data" format="data" optional="true" label="The chip's CDF or probe table" help="Needed. A text or binary CDF, or a table with the columns Probe Set Name, Probe X and Probe Y.">
            <expand macro="only" types="json,@TABLES@"/>
        </param>
    </xml>

    <!-- The history shows only 255 characters of what a job prints. -->
    <xml name="summary">
        <data name="summary" format="txt" from_work_dir="summary.txt" label="MixSieve summary and notes: @RUN@"/>
    </xml>

    <xml name="preparation">
        <section name="preparation" title="Scale, normalisation and samples to leave out">
            <param argument="--scale" type="select" label="Scale of the values" help="The report says which scale was found.">
                <option value="auto" selected="true">Find it from the values</option>
                <option value="log2">log2</option>
                <option value="log10">log10</option>
                <option value="ln">Natural logarithms</option>
                <option value="ct">qPCR Ct values</option>
                <option value="linear">Unlogged intensities</option>
                <option value="counts">RNA-seq counts</option>
                <option value="protein">Protein intensities, where 0 is missing</option>
            </param>
            <yield/>
            <repeat name="excluded" title="Sample to leave out">
                <expand macro="text" argument="--exclude" label="Sample"/>
            </repeat>
        </section>
    </xml>
    <token name="@PREPARATION@"><![CDATA[
--scale $preparation.scale
--normalize $preparation.normalize
#for $each in $preparation.excluded
    --exclude $word($each.exclude)
#end for
    ]]></token>
    <xml name="layout">
        <section name="layout" title="If the matrix is read wrongly">
            <expand macro="optional_text" argument="--id-column" label="Column of IDs" help="Its header."/>
            <expand macro="optional_text" argument="--measure" label="Measure" help="If the table gives each sample in several ways: such as TPM or iBAQ, or unstranded, forward or reverse for STAR."/>
            <expand macro="optional_text" argument="--worksheet" label="Worksheet of an Excel file"/>
            <param argument="--samples-in-rows" type="boolean" truevalue="--samples-in-rows" falsevalue="" checked="false" label="Each row is a sample"/>
            <param argument="--decimal" type="select" optional="true" label="Decimal mark" help="Needed only if a value such as 1,234 could be read in two ways.">
                <option value=".">Point</option>
                <option value=",">Comma</option>
            </param>
            <repeat name="annotation_columns" title="Column that is not a sample">
                <expand macro="text" argument="--annotation-column" label="Header"/>
            </repeat>
            <repeat name="sample_columns" title="Column that is a sample">
                <expand macro="text" argument="--sample-column" label="Header"/>
            </repeat>
        </section>
    </xml>
    <token name="@LAYOUT@"><![CDATA[
#if $layout.id_column
    --id-column $word($layout.id_column)
#end if
#if $layout.measure
    --measure $word($layout.measure)
#end if
#if $layout.worksheet
    --worksheet $word($layout.worksheet)
#end if
$layout.samples_in_rows
#if $layout.decimal
    --decimal $word($layout.decimal)
#end if
#for $each in $layout.annotation_columns
    --annotation-column $word($each.annotation_column)
#end for
#for $each in $layout.sample_columns
    --sample-column $word($each.sample_column)
#end for
    ]]></token>

    <token name="@AWKWARD@">it's "ΔKO" $(echo x) #2</token>
    <xml name="test_arrays">
        <param name="cels">
            <collection type="list">
                <element name="@AWKWARD@.CEL.gz" value="array1.CEL.gz" ftype="cel"/>
                <element name="array2.CEL.gz" value="array2.CEL.gz" ftype="cel"/>
                <element name="array3.CEL.gz" value="array3.CEL.gz" ftype="cel"/>
                <element name="array4.CEL.gz" value="array4.CEL.gz" ftype="cel"/>
                <element name="array5.CEL.gz" value="array5.CEL.gz" ftype="cel"/>
                <element name="array6.CEL.gz" value="array6.CEL.gz" ftype="cel"/>
            </collection>
        </param>
        <param name="cdf" value="Tiny-1.CDF.gz"/>
    </xml>

    <xml name="citations">
        <citations>
            <citation type="bibtex">@article{Marczyk2013,
                author = {Marczyk, M and Jaksik, R and Polanski, A and Polanska, J},
                title = {Adaptive filtering of microarray gene expression data based on {Gaussian} mixture decomposition},
                journal = {BMC Bioinformatics}, year = {2013}, volume = {14}, pages = {101}, doi = {10.1186/1471-2105-14-101}}</citation>
            <yield/>
        </citations>
    </xml>
    <xml name="cite_independent_filtering">
        <citation type="bibtex">@article{Bourgon2010,
            author = {Bourgon, R and Gentleman, R and Huber, W},
            title = {Independent filtering increases detection power for high-throughput experiments},
            journal = {PNAS}, year = {2010}, volume = {107}, pages = {9546--9551}, doi = {10.1073/pnas.0914005107}}</citation>
    </xml>
    <xml name="cite_gmixbayes">
        <citation type="bibtex">@article{Kim2010,
            author = {Kim, M and Cho, SB and Kim, JH},
            title = {Mixture-model based estimation of gene expression variance from public database improves identification of differentially expressed genes in small sized microarray data},
            journal = {Bioinformatics}, year = {2010}, volume = {26}, pages = {486--492}, doi = {10.1093/bioinformatics/btp685}}</citation>
    </xml>
</macros>
