# Makes the example from Bioconductor's ALL package (Debian: r-bioc-all). Run it in this folder.
suppressMessages({
  library(Biobase)
  library(ALL)
})
data(ALL)

write_tsv <- function(table, file) write.table(table, file, sep = "\t", quote = FALSE, row.names = FALSE)

matrix_file <- gzfile("leukemia.tsv.gz", "wb", compression = 9)
write_tsv(data.frame(ID = featureNames(ALL), round(exprs(ALL), 4), check.names = FALSE), matrix_file)
close(matrix_file)

compared <- startsWith(as.character(ALL$BT), "B") & ALL$mol.biol %in% c("BCR/ABL", "NEG")
write_tsv(data.frame(sample = sampleNames(ALL), group = ALL$mol.biol)[compared, ], "leukemia.samples.tsv")

subtype <- paste0(ifelse(startsWith(as.character(ALL$BT), "T"), "T-cell ", ""), ALL$mol.biol)
write_tsv(data.frame(sample = sampleNames(ALL), group = subtype)[!compared, ], "others.samples.tsv")
