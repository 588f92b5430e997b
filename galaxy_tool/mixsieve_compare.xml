<tool id="mixsieve_compare" name="MixSieve compare" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds the genes or proteins that differ between groups</description>
    <macros>
        <import>macros.xml</import>
        <import>macros_analysis.xml</import>
        <import>macros_design.xml</import>
        <import>macros_figure.xml</import>
        <xml name="vote">
            <param argument="--vote" type="boolean" truevalue="--vote" falsevalue="" checked="false" label="Advanced: merge its ranks with those of the regularized t" help="The hybrid vote of Kim et al. It gives ranks, and no p-values."/>
        </xml>
        <xml name="kappa_and_vote">
            <param argument="--kappa" type="float" value="6" min="2" max="1000" label="Advanced: weight of the prior" help="Each group is made up to this many samples with prior ones. Kim et al. used 6 to 15."/>
            <expand macro="vote"/>
        </xml>
        <token name="@RUN@">@QUESTION@, FDR ${fdr}#if str($method) == 'limma'#, limma#end if##if str($genes.rule) != 'weights'#, cut @CUT@#end if##if str($testing.method.test) != 'auto'#, test ${testing.method.test}#end if##if str($prior.kind) == 'none'#, no reference#end if##if str($prior.kind) in ('history', 'server')#, with a reference#end if#${', on ' + $on_string if $on_string else ''}</token>
    </macros>
    <expand macro="ontology" operation="operation_3223"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FUNCTIONS@
#set $own_sets = [each for each in $pathways.gmt or [] if each]
#for $place, $each in enumerate($own_sets, 1)
    ln -s '$each' 'own sets ${place}.gmt' &&
#end for
mixsieve galaxy '$__tool_directory__/mixsieve_compare.xml' compare
@SOURCE@
@DESIGN@
@RULE@
#if $prior.kind == 'none'
    --reference none
#elif $prior.kind == 'history'
    #if $prior.reference
        --reference '$prior.reference' --reference-name $name_of($prior.reference)
    #end if
#elif $prior.kind == 'server'
    --reference $word($prior.reference.fields.path) --reference-name $word($prior.reference.fields.name)
#end if
--method $method
--fdr $fdr
#if $pathways.gene_sets
    #for $each in str($pathways.gene_sets).split(',')
        --gene-sets $each
    #end for
#elif not $own_sets
    --gene-sets none
#end if
#for $place in range(1, len($own_sets) + 1)
    --gene-sets 'own sets ${place}.gmt'
#end for
#if $own_genes
    --genes $word($own_genes)
#end if
#if str($several.patterns) not in ('', 'None')
    --patterns $several.patterns
#end if
#for $each in $several.renamed
    --rename $word($each.old) $word($each.new)
#end for
#for $each in $several.overlapped
    --overlap $word($each.overlap)
#end for
#if $look.title
    --title $word($look.title)
#end if
#if $look.comments
    --comments $word($look.comments)
#end if
#if $look.style
    --style '$look.style' --style-name $name_of($look.style)
#end if
#if $look.logo
    --logo '$look.logo' --logo-name $name_of($look.logo)
#end if
#for $each in $look.shown
    --order $word($each.real)
    #if $each.label
        --label $word($each.real) $word($each.label)
    #end if
    #if $each.colour
        --colour $word($each.real) $word($each.colour)
    #end if
#end for
--test $testing.method.test
#if 'kappa' in $testing.method
    --kappa $testing.method.kappa
#end if
#if 'vote' in $testing.method
    $testing.method.vote
#end if
--weights $testing.weights
--adjust $testing.adjust
--min-log2-fold-change $testing.min_log2_fold_change
$testing.cut_seen
@RARE_OPTIONS@
#if $preparation.normalize_to
    --normalize-to $word($preparation.normalize_to)
#end if
$workbook
@THREADS@
--output out
    ]]></command>
    <expand macro="environment"/>
    <expand macro="form"/>
    <inputs>
        <expand macro="source"/>
        <expand macro="design"/>
        <param argument="--fdr" type="float" value="0.05" min="0" max="1" label="False discovery rate" help="0.05 means that about 5% of the list is expected to be false."/>
        <section name="testing" title="Smallest fold change, and the test">
            <param argument="--min-log2-fold-change" type="float" value="0" min="0" label="Smallest log2 fold change that counts as significant" help="In either direction. 1 means two-fold."/>
            <conditional name="method">
                <param argument="--test" type="select" label="Test" help="The automatic choice is the adjusted t-test, unless a reference or the way of removing genes calls for another. The advanced choices are mostly the papers' statistics, which few studies need. A statistic that only ranks gives no p-values, and is not weighted.">
                    <option value="auto" selected="true">Choose automatically (recommended)</option>
                    <option value="adjusted">Adjusted t-test: with precision weights, and shared noise taken out</option>
                    <option value="moderated">Moderated t-test, as in limma</option>
                    <option value="t">t-test</option>
                    <option value="welch">Advanced: Welch t-test</option>
                    <option value="cyber-t">Advanced: Cyber-T</option>
                    <option value="reference">Advanced: Reference t-test (needs a reference)</option>
                    <option value="gmixbayes">Advanced: GMixBayes (needs a reference)</option>
                    <option value="global-bayes">Advanced: Bayesian t-test with the global variance (needs a reference)</option>
                    <option value="pooled-bayes">Advanced: Bayesian t-test with the pooled variance (needs a reference)</option>
                    <option value="mixture">Advanced: Mixture-variance statistic (needs a reference; ranks only)</option>
                    <option value="global">Advanced: Global-variance statistic (needs a reference; ranks only)</option>
                    <option value="pooled">Advanced: Pooled-variance statistic (needs a reference; ranks only)</option>
                    <option value="regularized">Advanced: Regularized t (ranks only)</option>
                    <option value="fold">Advanced: Fold change (ranks only)</option>
                </param>
                <when value="auto"/>
                <when value="adjusted"/>
                <when value="t"/>
                <when value="welch"/>
                <when value="moderated"/>
                <when value="cyber-t"/>
                <when value="reference"/>
                <when value="gmixbayes"><expand macro="kappa_and_vote"/></when>
                <when value="global-bayes"><expand macro="kappa_and_vote"/></when>
                <when value="pooled-bayes"><expand macro="kappa_and_vote"/></when>
                <when value="mixture"><expand macro="vote"/></when>
                <when value="global"><expand macro="vote"/></when>
                <when value="pooled"><expand macro="vote"/></when>
                <when value="regularized"/>
                <when value="fold"/>
            </conditional>
            <param argument="--weights" type="select" label="Weight the rows by their components" help="The k-means and top-three rules, and keeping everything, always go without.">
                <option value="auto" selected="true">Yes (recommended)</option>
                <option value="none">No</option>
            </param>
            <param argument="--adjust" type="select" label="Correction for multiple testing">
                <option value="qvalue" selected="true">Storey's q-values</option>
                <option value="bh">Benjamini and Hochberg</option>
            </param>
            <param argument="--cut-seen" type="boolean" truevalue="--cut-seen" falsevalue="" checked="false" label="I chose the cut after seeing how many genes it finds" help="That can raise the false discovery rate, so the methods paragraph will say so."/>
        </section>
        <param name="own_genes" argument="--genes" type="text" area="true" optional="true" label="Your own genes, for the figures" help="IDs or symbols, parted by spaces, commas or lines. They are named on the volcano plot, and get a heat map and a plot each. They change no result.">
            <expand macro="verbatim"/>
        </param>
        <expand macro="workbook_option"/>
        <expand macro="figure_options"/>
        <param name="tables" type="select" multiple="true" optional="true" display="checkboxes" label="More outputs">
            <option value="gene_sets" selected="true">Pathways</option>
            <option value="over_represented">Pathways over-represented in the up, down and your own genes</option>
            <option value="lists">Patterns and overlap: each gene's pattern and region, and their pathways</option>
            <option value="ranked">Ranked list for GSEA or fgsea (.rnk)</option>
            <option value="one_group">Proteins or genes seen in one group only</option>
            <option value="genes">Why each row stayed or went</option>
            <option value="filtered">The filtered matrix</option>
            <option value="normalized">The normalised log2 values that were tested</option>
            <option value="without_batch">Those values without the pairing, batch and measurements, for pictures</option>
            <option value="power">The power of a follow-up with 3 to 20 samples a group</option>
        </param>
        <param argument="--method" type="select" label="Method" help="limma gives what R does: voom for counts, limma-trend for other values, and the correction of Benjamini and Hochberg. It takes no cut, weights, reference or other test.">
            <option value="mixsieve" selected="true">MixSieve (recommended)</option>
            <option value="limma">limma</option>
        </param>
        <conditional name="prior">
            <param name="kind" type="select" label="Reference of earlier studies" help="Earlier studies help to judge each gene's noise, above all with few samples. The built-in reference is of human and mouse RNA-seq, and counts only as far as it predicts your data.">
                <option value="auto" selected="true">The built-in one (recommended)</option>
                <option value="history">Also one from my history</option>
                <option value="server">Also one that this server offers</option>
                <option value="none">None</option>
            </param>
            <when value="auto"/>
            <when value="none"/>
            <when value="history">
                <param argument="--reference" type="data" format="data" optional="true" label="Reference" help="Needed. From MixSieve reference build.">
                    <expand macro="only" types="parquet"/>
                </param>
            </when>
            <when value="server">
                <param argument="--reference" type="select" label="Reference">
                    <options from_data_table="mixsieve_references">
                        <validator type="no_options" message="This server offers no reference. Ask its administrator, or build your own with MixSieve reference build."/>
                    </options>
                </param>
            </when>
        </conditional>
        <expand macro="rules" label="Silent or flat genes and proteins" help="Weights suit most studies. The other choices also remove rows.">
            <token name="options">
                <option value="weights" selected="true">Give them less weight (recommended)</option>
                <option value="auto">Remove them at an automatic cut</option>
            </token>
            <token name="cases">
                <when value="weights"/>
            </token>
        </expand>
        <expand macro="annotation"/>
        <section name="pathways" title="Pathways">
            <param argument="--gene-sets" type="select" multiple="true" optional="true" display="checkboxes" label="Built-in gene sets" help="They are tested if the genes are recognised, through orthologs if those are not human.">
                <option value="hallmark" selected="true">Hallmark</option>
                <option value="reactome" selected="true">Reactome</option>
                <option value="wikipathways" selected="true">WikiPathways</option>
                <option value="go" selected="true">Gene Ontology</option>
            </param>
            <param name="gmt" type="data" format="data" multiple="true" optional="true" label="Gene sets of my own" help="GMT files: on each line a name, a description and the genes, with tabs between them.">
                <expand macro="only" types="@TEXT@"/>
            </param>
        </section>
        <section name="several" title="Patterns and several comparisons">
            <param argument="--patterns" type="integer" optional="true" min="1" max="24" label="Number of patterns" help="With three groups or more, the significant genes are sorted by the shapes of their profiles. If this is empty, the data choose how many."/>
            <repeat name="renamed" title="Name for a comparison">
                <param name="old" argument="--rename" type="text" optional="false" label="Comparison to rename" help="As the results or the plots call it, such as KO vs WT.">
                    <expand macro="filled_in"/>
                </param>
                <param name="new" argument="--rename" type="text" optional="false" label="New name">
                    <expand macro="filled_in"/>
                </param>
            </repeat>
            <repeat name="overlapped" title="List to overlap" help="With none, all are overlapped. The first two also have their changes drawn against each other.">
                <expand macro="text" argument="--overlap" label="Comparison to overlap" help="Its name."/>
            </repeat>
        </section>
        <section name="look" title="Title, style and names">
            <expand macro="optional_text" argument="--title" label="Title of the report"/>
            <param argument="--comments" type="text" area="true" optional="true" label="Your comments" help="They stand at the top of the report.">
                <expand macro="verbatim"/>
            </param>
            <param argument="--style" type="data" format="data" optional="true" label="Style file" help="A TOML file with your facility's name, colours, font and figure size. One that the MixSieve app saved has the logo in it.">
                <expand macro="only" types="txt,toml"/>
            </param>
            <param argument="--logo" type="data" format="data" optional="true" label="Logo" help="Up to 1 MB. It takes the place of the style's.">
                <expand macro="only" types="png,jpg,svg"/>
            </param>
            <repeat name="shown" title="Group or sample to show" help="The figures show them in this order. No result changes, and the tables keep the real names.">
                <param name="real" argument="--order" type="text" optional="false" label="Group or sample" help="As the sample sheet spells it.">
                    <expand macro="filled_in"/>
                </param>
                <expand macro="optional_text" argument="--label" label="Name to show"/>
                <expand macro="optional_text" argument="--colour" label="Colour of a group" help="A code such as #0072b2."/>
            </repeat>
        </section>
        <expand macro="rare_options">
            <expand macro="optional_text" argument="--normalize-to" label="Genes to normalise to" help="The IDs or symbols of genes that are known not to change, parted by spaces or commas; or ercc for the spike-ins."/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="gene_table">
            <filter>tables and 'genes' in tables</filter>
        </expand>
        <expand macro="filtered_matrix">
            <filter>tables and 'filtered' in tables</filter>
        </expand>
        <data name="gene_sets" format="tabular" from_work_dir="out/gene_sets.tsv" label="MixSieve pathways: @RUN@">
            <filter>tables and 'gene_sets' in tables</filter>
        </data>
        <data name="over_represented" format="tabular" from_work_dir="out/over_represented.tsv" label="MixSieve over-represented pathways: @RUN@">
            <filter>tables and 'over_represented' in tables</filter>
        </data>
        <collection name="lists" type="list" label="MixSieve patterns and overlap: @RUN@">
            <discover_datasets pattern="(?P&lt;designation&gt;(?:patterns|pattern_pathways|overlap|overlap_pathways))\.tsv" directory="out" format="tabular"/>
            <filter>tables and 'lists' in tables</filter>
        </collection>
        <collection name="ranked" type="list" label="MixSieve ranked list: @RUN@">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.rnk" directory="out" format="tabular"/>
            <filter>tables and 'ranked' in tables</filter>
        </collection>
        <collection name="one_group" type="list" label="MixSieve rows seen in one group only: @RUN@">
            <discover_datasets pattern="(?P&lt;designation&gt;one_group_only)\.tsv" directory="out" format="tabular"/>
            <filter>tables and 'one_group' in tables</filter>
        </collection>
        <data name="normalized" format="tabular" from_work_dir="out/normalized.tsv" label="MixSieve normalised values: @RUN@">
            <filter>tables and 'normalized' in tables</filter>
        </data>
        <collection name="without_batch" type="list" label="MixSieve values without the batch: @RUN@">
            <discover_datasets pattern="(?P&lt;designation&gt;without_batch)\.tsv" directory="out" format="tabular"/>
            <filter>tables and 'without_batch' in tables</filter>
        </collection>
        <collection name="power" type="list" label="MixSieve power of a follow-up: @RUN@">
            <discover_datasets pattern="(?P&lt;designation&gt;power)\.tsv" directory="out" format="tabular"/>
            <filter>tables and 'power' in tables</filter>
        </collection>
        <expand macro="workbook"/>
        <expand macro="record_and_plots"/>
        <collection name="comparisons" type="list" label="MixSieve table of each comparison: @RUN@">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv" directory="comparisons" format="tabular"/>
        </collection>
        <data name="results" format="tabular" from_work_dir="out/results.tsv" label="MixSieve results: @RUN@"/>
    </outputs>
    <tests>
        <!-- The defaults, with a shuffled sheet. Awkward text must arrive as it is. -->
        <test expect_num_outputs="12">
            <param name="tables" value="gene_sets,over_represented,without_batch,power"/>
            <conditional name="source">
                <param name="kind" value="matrix"/>
                <param name="matrix" value="matrix.tsv" ftype="tabular"/>
            </conditional>
            <conditional name="design">
                <param name="kind" value="typed"/>
                <param name="samples" value="samples.tsv" ftype="tabular"/>
                <param name="case" value="BCR/ABL"/>
                <param name="control" value="NEG"/>
                <repeat name="further">
                    <param name="case" value="@AWKWARD@"/>
                    <param name="control" value="NEG"/>
                </repeat>
                <repeat name="blocks">
                    <param name="block" value="patient"/>
                </repeat>
            </conditional>
            <section name="pathways">
                <param name="gmt" value="sets.gmt" ftype="tabular"/>
            </section>
            <output name="gene_sets" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="raised\town sets 1\t40\tup\t.*\ttrue\t.*\tBCR/ABL vs NEG\tfalse"/>
                </assert_contents>
            </output>
            <output name="over_represented" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="raised\tup\tBCR/ABL vs NEG\town sets 1\t40\t.*"/>
                </assert_contents>
            </output>
            <output name="results" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="1201"/>
                    <has_line_matching expression="id\t.*\tci_low\tci_high\tshrunken_log2_fold_change"/>
                    <has_line_matching expression="g600\t[12]\.\d+\t.*\ttested\ttrue\t.*\tBCR/ABL vs NEG\t.*"/>
                    <has_line_matching expression="g540\t-[12]\.\d+\t.*\ttested\ttrue\t.*\tit's .ΔKO. \$\(echo x\) #2 vs NEG\t.*"/>
                    <has_line_matching expression="g001\t.*\ttested\tfalse\t.*\tBCR/ABL vs NEG\t.*"/>
                </assert_contents>
            </output>
            <output name="record" ftype="json">
                <assert_contents>
                    <has_text text="&quot;rule&quot;: &quot;weights&quot;"/>
                    <has_text text="&quot;patient&quot;"/>
                    <has_text text="&quot;name&quot;: &quot;samples.tsv&quot;"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="matrix.tsv"/>
                    <not_has_text text="dataset_"/>
                </assert_contents>
            </output>
            <expand macro="has_mixture_plot"/>
            <output_collection name="without_batch" type="list" count="1">
                <element name="without_batch" ftype="tabular">
                    <assert_contents>
                        <has_n_lines n="601"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output_collection name="power" type="list" count="1">
                <element name="power" ftype="tabular">
                    <assert_contents>
                        <has_n_lines n="73"/>
                        <has_line_matching expression="20\t1\t[01][.\d]*\tBCR/ABL vs NEG"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output_collection name="plots" type="list" min="15">
                <element name="volcano-BCR_ABL_vs_NEG" ftype="pdf">
                    <assert_contents>
                        <has_size min="5000"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output_collection name="comparisons" type="list" count="2">
                <element name="BCR_ABL_vs_NEG" ftype="tabular">
                    <assert_contents>
                        <has_line_matching expression="g600\t[12]\.\d\d?\t.*\tup"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <!-- The two steps of Marczyk et al. on a GEO file that brings its own groups, with the server's reference. -->
        <test expect_num_outputs="11">
            <expand macro="no_figures"/>
            <conditional name="source">
                <param name="kind" value="matrix"/>
                <param name="matrix" value="series_matrix.txt" ftype="txt"/>
            </conditional>
            <conditional name="design">
                <param name="kind" value="typed"/>
                <param name="group" value="disease state"/>
                <param name="case" value="tumour"/>
                <param name="control" value="normal"/>
            </conditional>
            <param name="fdr" value="0.01"/>
            <conditional name="genes">
                <param name="rule" value="percent"/>
                <param name="percent" value="25"/>
            </conditional>
            <conditional name="prior">
                <param name="kind" value="server"/>
                <param name="reference" value="simulated"/>
            </conditional>
            <param name="annotation" value="annotation.tsv" ftype="tabular"/>
            <param name="tables" value="normalized,genes,filtered"/>
            <param name="workbook" value="true"/>
            <param name="own_genes" value="g600 sym599, it's"/>
            <section name="testing">
                <conditional name="method">
                    <param name="test" value="gmixbayes"/>
                    <param name="kappa" value="10"/>
                </conditional>
                <param name="adjust" value="bh"/>
                <param name="min_log2_fold_change" value="1"/>
                <param name="cut_seen" value="true"/>
            </section>
            <output name="results" ftype="tabular">
                <assert_contents>
                    <has_text text="&#9;filtered_out&#9;" n="150"/>
                    <has_text text="&#9;true&#9;" min="35" max="40"/>
                    <has_line_matching expression="g600\t.*\ttrue\t.*\tSYM600\t.*"/>
                </assert_contents>
            </output>
            <output name="normalized" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="601"/>
                </assert_contents>
            </output>
            <output name="workbook_file" ftype="xlsx">
                <assert_contents>
                    <has_archive_member path="xl/sharedStrings.xml">
                        <has_text text="SYM600"/>
                    </has_archive_member>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="2 chosen genes"/>
                </assert_contents>
            </output>
            <output name="filtered" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="451"/>
                </assert_contents>
            </output>
            <output name="gene_table" ftype="tabular">
                <assert_contents>
                    <has_text text="below_threshold" n="150"/>
                </assert_contents>
            </output>
            <output name="record" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="test" text="gmixbayes"/>
                    <has_json_property_with_value property="kappa" value="10.0"/>
                    <has_json_property_with_value property="fdr" value="0.01"/>
                    <has_json_property_with_value property="cut_seen" value="true"/>
                    <has_text text="Simulated studies, for the test data only"/>
                </assert_contents>
            </output>
        </test>
        <!-- A trend, with a measurement and repeated measures. -->
        <test expect_num_outputs="8">
            <expand macro="no_figures"/>
            <conditional name="source">
                <param name="kind" value="matrix"/>
                <param name="matrix" value="matrix.tsv" ftype="tabular"/>
            </conditional>
            <conditional name="design">
                <param name="kind" value="trend"/>
                <param name="samples" value="doses.tsv" ftype="tabular"/>
                <param name="trend" value="dose"/>
            </conditional>
            <section name="model">
                <repeat name="covariates">
                    <param name="covariate" value="RIN"/>
                </repeat>
                <param name="subject" value="patient"/>
            </section>
            <section name="preparation">
                <param name="normalize_to" value="g001 g002,g003 g004 g005 g006"/>
            </section>
            <output name="results" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="g600\t0\.[12]\d+\t.*\ttested\ttrue\t.*"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="the trend with dose, allowing for RIN (as a slope), with repeated measures of each patient"/>
                    <has_text text="normalised to g001, g002, g003, g004, g005 and g006"/>
                </assert_contents>
            </output>
        </test>
        <!-- An ANOVA of combined groups, within each value of a column. -->
        <test expect_num_outputs="8">
            <expand macro="no_figures"/>
            <conditional name="source">
                <param name="kind" value="matrix"/>
                <param name="matrix" value="matrix.tsv" ftype="tabular"/>
            </conditional>
            <conditional name="design">
                <param name="kind" value="anova"/>
                <param name="samples" value="doses.tsv" ftype="tabular"/>
                <param name="group" value="dose"/>
                <repeat name="combined">
                    <param name="group" value="drug"/>
                </repeat>
            </conditional>
            <section name="model">
                <param name="by" value="sex"/>
            </section>
            <output name="results" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="1801"/>
                    <has_line_matching expression="g600\t.*\ttested\ttrue\t.*\tANOVA of dose and drug in sex F\t.*"/>
                    <has_line_matching expression="g600\t.*\ttested\tfalse\t.*\tANOVA of dose and drug: interaction with sex\t.*"/>
                </assert_contents>
            </output>
        </test>
        <!-- A table of comparisons, as nf-core writes it. It names the column of groups and the pairing. -->
        <test expect_num_outputs="8">
            <expand macro="no_figures"/>
            <conditional name="source">
                <param name="kind" value="matrix"/>
                <param name="matrix" value="matrix.tsv" ftype="tabular"/>
            </conditional>
            <conditional name="design">
                <param name="kind" value="table"/>
                <param name="samples" value="doses.tsv" ftype="tabular"/>
                <param name="contrasts" value="contrasts.csv" ftype="csv"/>
            </conditional>
            <output name="results" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="601"/>
                    <has_line_matching expression="g600\t[12]\.\d+\t.*\ttested\ttrue\t.*"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="10 against 0, allowing for patient"/>
                </assert_contents>
            </output>
        </test>
        <!-- The built-in reference is the default. -->
        <test expect_num_outputs="8">
            <expand macro="no_figures"/>
            <conditional name="source">
                <param name="kind" value="matrix"/>
                <param name="matrix" value="matrix.tsv" ftype="tabular"/>
            </conditional>
            <conditional name="design">
                <param name="kind" value="typed"/>
                <param name="samples" value="samples.tsv" ftype="tabular"/>
                <param name="case" value="BCR/ABL"/>
                <param name="control" value="NEG"/>
            </conditional>
            <param name="annotation" value="symbols.tsv" ftype="tabular"/>
            <output name="results" ftype="tabular">
                <assert_contents>
                    <has_text text="often_changes"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="The studies of the reference"/>
                </assert_contents>
            </output>
        </test>
        <!-- The built-in reference is turned off. -->
        <test expect_num_outputs="8">
            <expand macro="no_figures"/>
            <conditional name="source">
                <param name="kind" value="matrix"/>
                <param name="matrix" value="matrix.tsv" ftype="tabular"/>
            </conditional>
            <conditional name="design">
                <param name="kind" value="typed"/>
                <param name="samples" value="samples.tsv" ftype="tabular"/>
                <param name="case" value="BCR/ABL"/>
                <param name="control" value="NEG"/>
            </conditional>
            <conditional name="prior">
                <param name="kind" value="none"/>
            </conditional>
            <param name="annotation" value="symbols.tsv" ftype="tabular"/>
            <output name="results" ftype="tabular">
                <assert_contents>
                    <not_has_text text="often_changes"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <not_has_text text="The studies of the reference"/>
                </assert_contents>
            </output>
        </test>
        <!-- Patterns, and the overlap of two of three comparisons, one of them renamed. -->
        <test expect_num_outputs="8">
            <expand macro="no_figures"/>
            <conditional name="source">
                <param name="kind" value="matrix"/>
                <param name="matrix" value="matrix.tsv" ftype="tabular"/>
            </conditional>
            <conditional name="design">
                <param name="kind" value="typed"/>
                <param name="samples" value="samples.tsv" ftype="tabular"/>
                <param name="case" value="BCR/ABL"/>
                <param name="control" value="NEG"/>
                <repeat name="further">
                    <param name="case" value="@AWKWARD@"/>
                    <param name="control" value="NEG"/>
                </repeat>
                <repeat name="further">
                    <param name="case" value="BCR/ABL"/>
                    <param name="control" value="@AWKWARD@"/>
                </repeat>
            </conditional>
            <param name="tables" value="lists"/>
            <section name="pathways">
                <param name="gmt" value="sets.gmt" ftype="tabular"/>
            </section>
            <section name="several">
                <param name="patterns" value="2"/>
                <repeat name="renamed">
                    <param name="old" value="BCR/ABL vs NEG"/>
                    <param name="new" value="the fusion's"/>
                </repeat>
                <repeat name="overlapped">
                    <param name="overlap" value="the fusion's"/>
                </repeat>
                <repeat name="overlapped">
                    <param name="overlap" value="@AWKWARD@ vs NEG"/>
                </repeat>
            </section>
            <output_collection name="lists" type="list" count="4">
                <element name="overlap" ftype="tabular">
                    <assert_contents>
                        <has_line_matching expression="g600\tthe fusion's\t1\tup\t.*"/>
                        <has_n_columns n="7"/>
                    </assert_contents>
                </element>
                <element name="overlap_pathways" ftype="tabular">
                    <assert_contents>
                        <has_line_matching expression="the fusion's\traised\t.*"/>
                    </assert_contents>
                </element>
                <element name="pattern_pathways" ftype="tabular">
                    <assert_contents>
                        <has_line_matching expression="[12]\tHigh in BCR/ABL\traised\t.*"/>
                    </assert_contents>
                </element>
                <element name="patterns" ftype="tabular">
                    <assert_contents>
                        <has_line_matching expression="g600\t[12]\t[.\d]+\tHigh in BCR/ABL\t.*"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <!-- limma alone. -->
        <test expect_num_outputs="8">
            <expand macro="no_figures"/>
            <conditional name="source">
                <param name="kind" value="matrix"/>
                <param name="matrix" value="matrix.tsv" ftype="tabular"/>
            </conditional>
            <conditional name="design">
                <param name="kind" value="typed"/>
                <param name="samples" value="samples.tsv" ftype="tabular"/>
                <param name="case" value="BCR/ABL"/>
                <param name="control" value="NEG"/>
            </conditional>
            <param name="method" value="limma"/>
            <output name="results" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="g600\t[12]\.\d+\t.*\ttested\ttrue\t.*"/>
                    <not_has_text text="weight"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="limma-trend: moderated t-test"/>
                </assert_contents>
            </output>
        </test>
        <!-- Bad input turns the job red, with a message that names the user's dataset. -->
        <test expect_failure="true" expect_exit_code="2">
            <conditional name="source">
                <param name="kind" value="matrix"/>
                <param name="matrix" value="matrix.tsv" ftype="tabular"/>
            </conditional>
            <conditional name="design">
                <param name="kind" value="typed"/>
                <param name="samples" value="samples.tsv" ftype="tabular"/>
                <param name="case" value="'; echo $(id) `id` '"/>
                <param name="control" value="NEG"/>
            </conditional>
            <assert_stderr>
                <has_text text="“Case group”: Choose from `BCR/ABL`, `NEG`"/>
                <has_text text="`samples.tsv` has no `group` called `'; echo $(id) `id` '`."/>
                <not_has_text text="Traceback"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds the genes whose expression differs between groups, at a chosen false discovery rate. Give it a matrix, a
sample sheet and two groups; the other settings can stay as they are.

It evens out the samples' levels, lets noisy samples and low counts count for less, and takes out the noise that many
genes share, such as an unrecorded batch. Where it knows the genes, a built-in reference of public RNA-seq studies tells
it how noisy each one usually is.

Many genes of a study are not expressed, or hardly vary, and testing them makes it harder for the others to pass.
MixSieve fits Gaussian mixtures to the genes, learns which parts hold the real differences, and gives those genes
more weight. It can instead remove the lowest components before testing, as Marczyk et al. did:

|figure|

The mixture plot of a leukemia study (Chiaretti et al. 2004), with the automatic cut. To set the cut yourself, choose
*Remove the components that I choose*, and type their numbers. Trying cuts to keep the longest list raises the
false discovery rate.

The summary also says how many genes limma finds. For limma's own result, choose it as the *Method*.

**Input**

@MATRIX_HELP@

The **sample sheet** names the samples as the matrix does, in any order::

    sample   group     patient
    KO_1     mutant    p1
    WT_1     control   p1
    KO_2     mutant    p2
    WT_2     control   p2

Type the two groups, or choose to pick them from lists. Add a *Further contrast* for each other pair. For paired samples or batches, add their column under
*Pairing or batch*. Samples of other groups are not used. To test all groups at once, or a trend with dose or time,
change *What do you want to know?*

Under *Interactions, measurements and replicates*:

- *Ask separately for each* tests within each cell type or time, and then whether the answers differ.
- A *Measurement*, such as age, is allowed for as one slope.
- *Same subject* is for technical replicates, or for patients of one group who were sampled several times.

**Outputs**

- **table of each comparison**: the table to read and to send. It has the symbol first, rounded numbers, each group's mean,
  and ``significant`` as ``up``, ``down`` or ``no``. Every tested gene is in it, best first.
- **results**: the table for other tools, with every gene and every digit. With several tests, they follow one another, and the column ``contrast``
  tells them apart. For the list of significant genes, run Galaxy's *Filter* tool with ``c8=='true'`` and one header line.

  ====== ==================== ===========================================================
  Column Header               Meaning
  ====== ==================== ===========================================================
  1      ``id``               The gene
  2      ``log2_fold_change`` Case minus control, a slope, or an ANOVA's widest gap
  3      ``statistic``        The test's statistic
  4      ``p_value``          Two-sided, and never weighted
  5      ``q_value``          The lowest false discovery rate at which the gene is listed
  6      ``rank``             1 is the best
  7      ``status``           ``tested``, or why the gene was not
  8      ``significant``      ``true`` or ``false``
  ====== ==================== ===========================================================

  The last three columns are the log2 fold change's 95% confidence interval, and its shrunken value, which allows for noise.
  With a reference, ``often_changes`` comes before them. Near 1, a gene is a usual suspect, which changes in many
  studies. Near 0, its change is more particular to yours.

- **pathways**: every gene set, best first, with its direction, q-value and leading genes. If the genes are
  not recognised, it says what to supply. Symbols and sets are built in for human, mouse, rat, zebrafish,
  fly, worm, budding and fission yeast, macaque, chimpanzee, pig, cow, horse, dog, cat, chicken and frog.
  The sets are from MSigDB 7.5.1 (Broad Institute; CC BY 4.0).
- **over-represented pathways**, on request: the sets that are common among the genes that went up or down, in each
  component, and among *Your own genes*. Their p-values treat genes as independent, so they describe a list and show no significant change.
- **patterns and overlap**, on request: with three groups or more, each significant gene's pattern; with several tests,
  its region of the overlap; and the pathways of each. To get one list, use *Filter* on the second column.
- **workbook**, on request: a summary, the significant genes, every tested gene with its values, and the best pathways.

@COMMON_OUTPUTS_HELP@

@FIGURE@
    ]]></help>
    <expand macro="citations">
        <expand macro="cite_independent_filtering"/>
        <expand macro="cite_gmixbayes"/>
        <citation type="bibtex">@article{Ignatiadis2016,
            author = {Ignatiadis, N and Klaus, B and Zaugg, JB and Huber, W},
            title = {Data-driven hypothesis weighting increases detection power in genome-scale multiple testing},
            journal = {Nature Methods}, year = {2016}, volume = {13}, pages = {577--580}, doi = {10.1038/nmeth.3885}}</citation>
    </expand>
</tool>
