# Fails on a using-declaration or a namespace alias whose name its file never uses. clang-tidy looks
# for these only in the file that it is given, and so not in the sources of a batch.
function finish(name) {
  for (name in declared) {
    print declared[name] ": error: " name " is unused"
    status = 1
  }
  split("", declared)
}

FNR == 1 { finish() }
{ for (name in declared) if ($0 ~ "(^|[^A-Za-z0-9_:])" name "([^A-Za-z0-9_]|$)") delete declared[name] }
/^ *using [a-z_:]+::[A-Za-z0-9_]+;/ {
  name = $2
  gsub(/.*::|;/, "", name)
  declared[name] = FILENAME ":" FNR
}
/^ *namespace [a-z_]+ = / { declared[$2] = FILENAME ":" FNR }
END {
  finish()
  exit status
}
