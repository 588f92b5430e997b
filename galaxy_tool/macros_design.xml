<!-- What is tested, with the groups picked from the sample sheet or typed, and what is allowed for. -->
<macros>
    <xml name="design">
        <conditional name="design">
            <!-- Typing comes first because Galaxy parts the cells of a list at one fixed mark, and so cannot list every sheet. -->
            <param name="kind" type="select" label="What do you want to know?" help="Typed names work with every kind of sheet, with GEO files, and in workflows.">
                <option value="typed" selected="true">How two groups differ: type their names</option>
                <option value="tabular">How two groups differ: pick them from a tab-separated sheet</option>
                <option value="csv">How two groups differ: pick them from a CSV sheet with commas</option>
                <option value="semicolon">How two groups differ: pick them from a CSV sheet with semicolons</option>
                <option value="table">How several pairs of groups differ: take them from a table of comparisons</option>
                <option value="anova">Whether any of the groups differ (ANOVA)</option>
                <option value="trend">What follows a number, such as dose or time</option>
            </param>
            <when value="typed">
                <expand macro="any_sheet"/>
                <expand macro="typed_groups"/>
                <expand macro="typed_contrast"/>
                <repeat name="further" title="Further contrast">
                    <expand macro="typed_contrast"/>
                </repeat>
                <expand macro="typed_blocks"/>
            </when>
            <when value="tabular">
                <expand macro="picked_design" separator="&#9;" marks="tabs"/>
            </when>
            <when value="csv">
                <expand macro="picked_design" separator="," marks="commas"/>
            </when>
            <when value="semicolon">
                <expand macro="picked_design" separator=";" marks="semicolons"/>
            </when>
            <when value="table">
                <expand macro="any_sheet"/>
                <param argument="--contrasts" type="data" format="data" optional="true" label="Table of comparisons" help="Needed. A row for each, under the headers case and control, and perhaps name. Or the contrasts file of nf-core/differentialabundance, whose variable and blocking need not be typed below.">
                    <expand macro="only" types="@TABLES@"/>
                </param>
                <expand macro="typed_groups"/>
                <expand macro="typed_blocks"/>
            </when>
            <when value="anova">
                <expand macro="any_sheet"/>
                <expand macro="typed_groups"/>
                <expand macro="typed_blocks"/>
            </when>
            <when value="trend">
                <expand macro="any_sheet"/>
                <expand macro="text" argument="--trend" label="Column of numbers" help="Its header. Each row's slope on it is tested, in all samples of the sheet."/>
                <expand macro="typed_blocks"/>
            </when>
        </conditional>
        <section name="model" title="Interactions, measurements and replicates">
            <expand macro="optional_text" argument="--by" label="Ask separately for each" help="The header of a column such as cell type or time. Each of its values gets a test, and a last one asks whether the answers differ."/>
            <repeat name="covariates" title="Measurement to allow for" help="A column of numbers, such as age or RNA quality, taken out as one slope.">
                <expand macro="text" argument="--covariate" label="Column" help="Its header."/>
            </repeat>
            <expand macro="optional_text" argument="--subject" label="Same subject" help="The header of a column such as patient or mouse, whose samples are replicates or repeated measures of one. If this is empty, such a column is sought; none turns that off."/>
        </section>
    </xml>
    <xml name="any_sheet">
        <param argument="--samples" type="data" format="data" optional="true" label="Sample sheet" help="A row for each sample, with its name and what is known of it: tab-separated, CSV or Excel. GEO and GCT 1.3 files need none.">
            <expand macro="only" types="@TABLES@"/>
        </param>
    </xml>
    <xml name="typed_groups">
        <expand macro="text" argument="--group" value="group" label="Column of groups" help="Its header. In a GEO file, a sample characteristic such as disease state. If a name is wrong, the job's message lists the right ones."/>
        <repeat name="combined" title="Further column of groups" help="The groups are then the combinations, joined by an underscore, such as KO_treated.">
            <param name="group" type="text" optional="false" label="Column" help="Its header.">
                <expand macro="filled_in"/>
            </param>
        </repeat>
    </xml>
    <!-- The first contrast is in no repeat: Galaxy empties a repeat when the choice above it changes, whatever its min. -->
    <xml name="typed_contrast">
        <param name="case" argument="--contrast" type="text" optional="false" label="Case group" help="A positive fold change is higher in this group.">
            <expand macro="filled_in"/>
        </param>
        <param name="control" argument="--contrast" type="text" optional="false" label="Control group">
            <expand macro="filled_in"/>
        </param>
    </xml>
    <xml name="typed_blocks">
        <expand macro="blocks">
            <expand macro="optional_text" argument="--block" label="Column" help="Its header."/>
        </expand>
    </xml>
    <xml name="blocks">
        <repeat name="blocks" title="Pairing or batch" help="A column of the sheet to allow for, such as the patient of paired samples.">
            <yield/>
        </repeat>
    </xml>

    <!-- Galaxy can list the cells only of a column whose place is fixed here. Hence one case for each place. -->
    <xml name="picked_design" tokens="separator,marks">
        <param argument="--samples" type="data" format="data" optional="true" label="Sample sheet" help="Needed. A header, then a row for each sample, with its name in column 1. If no groups are listed below, it is not parted by @MARKS@: choose another kind of sheet above.">
            <expand macro="only" types="@TEXT@"/>
            <validator type="expression" message="Choose another kind of sheet under “What do you want to know?”. This one is not parted by @MARKS@.">not value.peek or '@SEPARATOR@' in value.peek</validator>
        </param>
        <conditional name="groups">
            <param name="column" type="select" label="Column of groups" help="The samples' names are column 1. If a group is not listed below, or its column is after the sixth, choose to type the names above.">
                <option value="2" selected="true">Column 2</option>
                <option value="3">Column 3</option>
                <option value="4">Column 4</option>
                <option value="5">Column 5</option>
                <option value="6">Column 6</option>
            </param>
            <expand macro="picked_contrasts" column="2" index="1" mark="@SEPARATOR@"/>
            <expand macro="picked_contrasts" column="3" index="2" mark="@SEPARATOR@"/>
            <expand macro="picked_contrasts" column="4" index="3" third="2" mark="@SEPARATOR@"/>
            <expand macro="picked_contrasts" column="5" index="4" third="2" fourth="3" mark="@SEPARATOR@"/>
            <expand macro="picked_contrasts" column="6" index="5" third="2" fourth="3" fifth="4" mark="@SEPARATOR@"/>
        </conditional>
        <expand macro="blocks">
            <!-- Not a data_column: Galaxy takes many a CSV sheet for plain text, and then knows no columns. -->
            <param argument="--block" type="select" optional="true" label="Column">
                <option value="2">Column 2</option>
                <option value="3">Column 3</option>
                <option value="4">Column 4</option>
                <option value="5">Column 5</option>
                <option value="6">Column 6</option>
                <option value="7">Column 7</option>
                <option value="8">Column 8</option>
                <option value="9">Column 9</option>
            </param>
        </expand>
    </xml>
    <xml name="picked_contrasts" tokens="column,index,mark" token_third="0" token_fourth="0" token_fifth="0">
        <when value="@COLUMN@">
            <expand macro="picked_contrast" at="@INDEX@" by="@MARK@" c3="@THIRD@" c4="@FOURTH@" c5="@FIFTH@"/>
            <repeat name="further" title="Further contrast">
                <expand macro="picked_contrast" at="@INDEX@" by="@MARK@" c3="@THIRD@" c4="@FOURTH@" c5="@FIFTH@"/>
            </repeat>
        </when>
    </xml>
    <xml name="picked_contrast" tokens="at,by,c3,c4,c5">
        <param name="case" argument="--contrast" type="select" label="Case group" help="A positive fold change is higher in this group.">
            <expand macro="cells" place="@AT@" between="@BY@" b3="@C3@" b4="@C4@" b5="@C5@"/>
            <expand macro="filled_in"/>
        </param>
        <param name="control" argument="--contrast" type="select" label="Control group">
            <expand macro="cells" place="@AT@" between="@BY@" b3="@C3@" b4="@C4@" b5="@C5@"/>
            <expand macro="filled_in"/>
        </param>
    </xml>
    <token name="@OPEN_QUOTE@">"([^"]|"")*$</token>
    <xml name="cells" tokens="place,between,b3,b4,b5">
        <options from_dataset="samples" separator="@BETWEEN@">
            <column name="value" index="@PLACE@"/>
            <!-- Galaxy cannot skip the first line, so the header is told by its first cell. -->
            <filter type="regexp" column="0" keep="false" value="(?i)\W*((sample|file|array|run|library)s?[ _.-]?(id|name)?|id|name|label|group|condition|treatment|genotype)?\W*$"/>
            <!-- Galaxy also splits inside quotes. After such a cell, a row would show another column's cells. -->
            <filter type="regexp" column="0" keep="false" value="@OPEN_QUOTE@"/>
            <filter type="regexp" column="1" keep="false" value="@OPEN_QUOTE@"/>
            <filter type="regexp" column="@B3@" keep="false" value="@OPEN_QUOTE@"/>
            <filter type="regexp" column="@B4@" keep="false" value="@OPEN_QUOTE@"/>
            <filter type="regexp" column="@B5@" keep="false" value="@OPEN_QUOTE@"/>
            <!-- Splitting takes off the quotes that R and Excel write. It would break a name with quotes of its own. -->
            <filter type="regexp" column="@PLACE@" value="(&quot;?)[^&quot;]*\1$"/>
            <filter type="multiple_splitter" column="@PLACE@" separator="&quot;"/>
            <filter type="regexp" column="@PLACE@" keep="false" value="\s*(NA)?\s*$"/>
            <filter type="unique_value" column="@PLACE@"/>
            <!-- Else Galaxy would pick a group itself. -->
            <filter type="add_value" index="0" value=""/>
        </options>
    </xml>

    <!-- A picked column is passed by its place. Only MixSieve knows which header that is. -->
    <token name="@DESIGN@"><![CDATA[
#if $design.samples
    --samples '$design.samples' --samples-name $name_of($design.samples)
#end if
#if $design.kind == 'trend'
    --trend $word($design.trend)
#elif 'groups' in $design
    --by-place --group $design.groups.column
#else
    #for $each in [$design] + list($design.combined)
        --group $word($each.group)
    #end for
#end if
#if $design.kind == 'anova'
    --anova
#elif $design.kind == 'table'
    #if $design.contrasts
        --contrasts '$design.contrasts' --contrasts-name $name_of($design.contrasts)
    #end if
#elif $design.kind != 'trend'
    #set $first = $design.groups if 'groups' in $design else $design
    #for $each in [$first] + list($first.further)
        --contrast $word($each.case) $word($each.control)
    #end for
#end if
#for $each in $design.blocks
    #if $each.block and str($each.block) != 'None'
        --block $word($each.block)
    #end if
#end for
#if $model.by
    --by $word($model.by)
#end if
#for $each in $model.covariates
    --covariate $word($each.covariate)
#end for
#if $model.subject
    --subject $word($model.subject)
#end if
    ]]></token>
    <!-- For the outputs' names. -->
    <token name="@QUESTION@">#set $first = $design.get('groups', $design)##if 'case' in $first#${first.case} vs ${first.control}${' and more' if $first.further else ''} in #if 'groups' in $design#column ${first.column}#else#${first.group}#end if##elif 'contrasts' in $design#a table of comparisons#elif 'trend' in $design#trend with ${design.trend}#else#ANOVA of ${design.group}#end if##if any([str(each['block']) not in ('', 'None') for each in $design.blocks])#, paired or in batches#end if##if str($model.by) not in ('', 'None')#, for each ${model.by}#end if#</token>
</macros>
