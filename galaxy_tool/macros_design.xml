<!-- What is tested, with the groups picked from the sample sheet or typed, and what is allowed for. -->
<macros>
    <xml name="design">
        <conditional name="design">
            <param name="kind" type="select" label="What do you want to know?" help="Type the names if the sheet is an Excel file, if a GEO or GCT file brings its own groups, or in a workflow.">
                <option value="tabular" selected="true">How two groups differ: pick them from a tabular sample sheet</option>
                <option value="csv">How two groups differ: pick them from a CSV sample sheet</option>
                <option value="typed">How two groups differ: type their names</option>
                <option value="anova">Whether any of the groups differ (ANOVA)</option>
                <option value="trend">What follows a number, such as dose or time</option>
            </param>
            <when value="tabular">
                <expand macro="picked_design" format="tabular,tsv" separator="&#9;"/>
            </when>
            <when value="csv">
                <expand macro="picked_design" format="csv" separator=","/>
            </when>
            <when value="typed">
                <expand macro="any_sheet"/>
                <expand macro="typed_groups"/>
                <repeat name="contrasts" title="Contrast" min="1">
                    <param name="case" argument="--contrast" type="text" optional="false" label="Case group" help="A positive fold change is higher in this group.">
                        <expand macro="filled_in"/>
                    </param>
                    <param name="control" argument="--contrast" type="text" optional="false" label="Control group">
                        <expand macro="filled_in"/>
                    </param>
                </repeat>
                <expand macro="typed_blocks"/>
            </when>
            <when value="anova">
                <expand macro="any_sheet"/>
                <expand macro="typed_groups"/>
                <expand macro="typed_blocks"/>
            </when>
            <when value="trend">
                <expand macro="any_sheet"/>
                <expand macro="text" argument="--trend" label="Column of numbers" help="Its header. Each gene's slope on it is tested, in all samples of the sheet."/>
                <expand macro="typed_blocks"/>
            </when>
        </conditional>
        <section name="model" title="Interactions, measurements and replicates">
            <expand macro="optional_text" argument="--by" label="Ask separately for each" help="The header of a column such as cell type or time. Each of its values gets a test, and a last one asks whether the answers differ."/>
            <repeat name="covariates" title="Measurement to allow for" help="A column of numbers, such as age or RNA quality, taken out as one slope.">
                <expand macro="text" argument="--covariate" label="Column" help="Its header."/>
            </repeat>
            <expand macro="optional_text" argument="--subject" label="Same subject" help="The header of a column such as patient or mouse, whose samples are replicates or repeated measures of one."/>
        </section>
    </xml>
    <xml name="any_sheet">
        <param argument="--samples" type="data" format="@TABLES@" optional="true" label="Sample sheet" help="A row for each sample, with its name and what is known of it. GEO and GCT 1.3 files need none."/>
    </xml>
    <xml name="typed_groups">
        <expand macro="text" argument="--group" value="group" label="Column of groups" help="Its header. In a GEO file, a sample characteristic such as disease state. If a name is wrong, the job's message lists the right ones."/>
        <repeat name="combined" title="Further column of groups" help="The groups are then the combinations, joined by an underscore, such as KO_treated.">
            <param name="group" type="text" optional="false" label="Column" help="Its header.">
                <expand macro="filled_in"/>
            </param>
        </repeat>
    </xml>
    <xml name="typed_blocks">
        <expand macro="blocks">
            <expand macro="text" argument="--block" label="Column" help="Its header."/>
        </expand>
    </xml>
    <xml name="blocks">
        <repeat name="blocks" title="Pairing or batch" help="A column of the sheet to allow for, such as the patient of paired samples.">
            <yield/>
        </repeat>
    </xml>

    <!-- Galaxy can list the cells only of a column whose place is fixed here. Hence one case for each place. -->
    <xml name="picked_design" tokens="format,separator">
        <param argument="--samples" type="data" format="@FORMAT@" label="Sample sheet" help="A header, then a row for each sample, with its name in column 1."/>
        <conditional name="groups">
            <param name="column" type="select" label="Column of groups" help="Its groups are listed below once the sheet has finished uploading. For a column after the sixth, choose to type their names above.">
                <option value="2" selected="true">Column 2</option>
                <option value="3">Column 3</option>
                <option value="4">Column 4</option>
                <option value="5">Column 5</option>
                <option value="6">Column 6</option>
            </param>
            <expand macro="picked_contrasts" column="2" index="1" mark="@SEPARATOR@"/>
            <expand macro="picked_contrasts" column="3" index="2" mark="@SEPARATOR@"/>
            <expand macro="picked_contrasts" column="4" index="3" mark="@SEPARATOR@"/>
            <expand macro="picked_contrasts" column="5" index="4" mark="@SEPARATOR@"/>
            <expand macro="picked_contrasts" column="6" index="5" mark="@SEPARATOR@"/>
        </conditional>
        <expand macro="blocks">
            <param argument="--block" type="data_column" data_ref="samples" use_header_names="true" label="Column"/>
        </expand>
    </xml>
    <xml name="picked_contrasts" tokens="column,index,mark">
        <when value="@COLUMN@">
            <repeat name="contrasts" title="Contrast" min="1">
                <param name="case" argument="--contrast" type="select" refresh_on_change="true" label="Case group" help="A positive fold change is higher in this group.">
                    <expand macro="cells" place="@INDEX@" between="@MARK@"/>
                    <expand macro="filled_in"/>
                </param>
                <param name="control" argument="--contrast" type="select" label="Control group">
                    <expand macro="cells" place="@INDEX@" between="@MARK@">
                        <filter type="remove_value" ref="case"/>
                    </expand>
                    <expand macro="filled_in"/>
                </param>
            </repeat>
        </when>
    </xml>
    <xml name="cells" tokens="place,between">
        <options from_dataset="samples" separator="@BETWEEN@">
            <column name="value" index="@PLACE@"/>
            <!-- Galaxy cannot skip the first line, so the header is told by its first cell. -->
            <filter type="regexp" column="0" keep="false" value="(?i)\W*((sample|file|array|run|library)s?[ _.-]?(id|name)?|id|name|label)?\W*$"/>
            <filter type="regexp" column="@PLACE@" keep="false" value="\s*(NA)?\s*$"/>
            <filter type="unique_value" column="@PLACE@"/>
            <yield/>
            <!-- Else Galaxy would pick a group itself, from whichever table it first takes for the sheet. -->
            <filter type="add_value" index="0" value=""/>
        </options>
    </xml>

    <!-- A picked column is a number, and a picked cell may still be in the quotes that R and Excel write. -->
    <token name="@DESIGN@"><![CDATA[
#import csv
#def header($column)
    #set $path = $design.samples.unsanitized.get_file_name()
    #set $rows = csv.reader(open($path, encoding='utf-8-sig', errors='replace'), delimiter=',' if $design.kind == 'csv' else '\t')
    #return $word(next(row[int(str(column)) - 1] for row in $rows if len(row) >= int(str(column))))
#end def
#def cell($text)
    #return $word(next(csv.reader([str($text).strip()], delimiter='\t'))[0])
#end def
#if $design.samples
    --samples '$design.samples' --samples-name $name_of($design.samples)
#end if
#if $design.kind in ('typed', 'anova')
    --group $word($design.group)
    #for $each in $design.combined
        --group $word($each.group)
    #end for
#end if
#if $design.kind == 'typed'
    #for $each in $design.contrasts
        --contrast $word($each.case) $word($each.control)
    #end for
#elif $design.kind == 'anova'
    --anova
#elif $design.kind == 'trend'
    --trend $word($design.trend)
#end if
#if $design.kind in ('typed', 'anova', 'trend')
    #for $each in $design.blocks
        --block $word($each.block)
    #end for
#else
    --group $header($design.groups.column)
    #for $each in $design.groups.contrasts
        --contrast $cell($each.case) $cell($each.control)
    #end for
    #for $each in $design.blocks
        --block $header($each.block)
    #end for
#end if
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
</macros>
