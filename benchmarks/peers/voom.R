# The paired airway comparison, from files to a file: voom.R COUNTS SHEET FOLDER
suppressMessages({library(data.table); library(edgeR)})
arguments <- commandArgs(TRUE)
sheet <- fread(arguments[2])
y <- DGEList(as.matrix(fread(arguments[1]), rownames = 1)[, sheet$id])
design <- model.matrix(~ celltype + dex, sheet)
y <- calcNormFactors(y[filterByExpr(y, group = sheet$dex), ])
table <- topTable(eBayes(lmFit(voom(y, design), design)), ncol(design), Inf)
fwrite(table, file.path(arguments[3], "voom.tsv"), sep = "\t", row.names = TRUE)
