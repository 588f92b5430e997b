# A comparison of counts, from files to a file: counts.R voom|edgeR|DESeq2 COUNTS SHEET FOLDER [BLOCK] GROUP
arguments <- commandArgs(TRUE)
method <- arguments[1]
suppressMessages({
  library(data.table)
  if (method == "DESeq2") library(DESeq2) else library(edgeR)
})
sheet <- fread(arguments[3], stringsAsFactors = TRUE)
counts <- as.matrix(fread(arguments[2]), rownames = 1)[, as.character(sheet[[1]])]
terms <- arguments[-(1:4)]
if (method == "DESeq2") {
  table <- as.data.frame(results(DESeq(DESeqDataSetFromMatrix(counts, sheet, reformulate(terms)), quiet = TRUE)))
} else {
  design <- model.matrix(reformulate(terms), sheet)
  y <- DGEList(counts)
  y <- calcNormFactors(y[filterByExpr(y, group = sheet[[tail(terms, 1)]]), ])
  table <- if (method == "voom") {
    topTable(eBayes(lmFit(voom(y, design), design)), ncol(design), Inf)
  } else {
    topTags(glmQLFTest(glmQLFit(estimateDisp(y, design), design)), Inf)$table
  }
}
fwrite(table, file.path(arguments[4], "counts.tsv"), sep = "\t", row.names = TRUE)
