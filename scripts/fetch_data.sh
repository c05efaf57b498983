#!/usr/bin/env bash
# Fetches the public data that some tests need. Then set BOLTZLAB_DATA=FOLDER/data.
#   scripts/fetch_data.sh FOLDER     $BOLTZLAB_MIRROR takes the place of https:/ in every address
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
[[ ! -f ${1:?name a folder}/complete ]] || exit 0
install_with_apt ca-certificates curl r-cran-glmnet python3-scipy
mkdir -p "$1"/{reference,data/{20news,benchmarks,uai,user-files}}
cd "$1/data"

get() { curl --fail --silent --show-error --location --retry 3 "${BOLTZLAB_MIRROR:-https:/}/$1" "${@:2}"; }
# unpack REPOSITORY REVISION FOLDER PATTERN...: the files of a GitHub repository that match.
unpack() { get "github.com/$1/archive/$2.tar.gz" | tar -xz -C "$3" --transform 's|.*/||' --wildcards "${@:4}"; }

get ndownloader.figshare.com/files/5975967 -o 20news/20news-bydate.tar.gz
get cs.nyu.edu/~roweis/data/20news_w100.mat -o 20news/w100.mat
get archive.ics.uci.edu/ml/machine-learning-databases/voting-records/house-votes-84.data -o user-files/house-votes-84.data
get 'raw.githubusercontent.com/UCLA-StarAI/Density-Estimation-Datasets/HEAD/datasets/nltcs/nltcs.{train,test}.data' \
  -o 'benchmarks/nltcs.#1.data'
unpack clelidm/MinCompSpin_Greedy HEAD user-files '*/SCOTUS_n9_N895_Data.dat'
unpack cran/bgms 2e2d88ce1d70a969de9cc13f7fe9c6974686421b user-files '*/data/'{ADHD,Wenchuan}.rda
unpack mroavi/uai 3844cbd4930b66df89221050ac1d5aa56cf1d468 uai '*/PR/'{DBN,Grids,Segmentation}'_1?.uai*' '*_1?.uai.MAR'

/usr/bin/python3 - "$root/experiments/datasets/archive.cc" <<'PYTHON'
import re, sys, tarfile, numpy, scipy.io

def save(name, rows, terms):
    numpy.savetxt(f"20news/20news_{name}.csv", rows, "%d", ",", header=",".join(terms), comments="")

words = scipy.io.loadmat("20news/w100.mat", squeeze_me=True)
save("w100", words["documents"].T.toarray(), words["wordlist"])
# A test holds the program's own reading of the archive to this one.
listed = re.search(r"NewsgroupTerms\(\) {(.*?)}", open(sys.argv[1]).read(), re.S)[1]
terms, posts = "".join(re.findall('"(.*)"', listed)).split(), {}
for member in (archive := tarfile.open("20news/20news-bydate.tar.gz")):
    if member.isfile():
        part, group, number = member.name.split("/")[-3:]
        body = archive.extractfile(member).read().partition(b"\n\n")[2].lower()
        tokens = set(re.findall(r"[a-z]+(?:'[a-z]+)*", body.decode("latin-1")))
        posts["test" in part, group, int(number)] = [term in tokens for term in terms]
save("bydate_top100", [posts[key] for key in sorted(posts)], terms)
PYTHON

# The reference networks are those of IsingFit's method, run on glmnet.
Rscript -e 'source(commandArgs(TRUE))
  for (name in c("ADHD", "Wenchuan")) {
    load(sprintf("user-files/%s.rda", name))
    write.csv(get(name), sprintf("user-files/%s.csv", name), row.names = FALSE)
  }
  tables <- list(adhd = ADHD[, -1], nltcs = read.csv("benchmarks/nltcs.train.data", header = FALSE))
  for (name in names(tables)) {
    pairs <- as.data.frame.table(elasso(as.matrix(tables[[name]]) + 0))
    write.csv(pairs, sprintf("../reference/%s_isingfit.csv", name), quote = FALSE, row.names = FALSE)
  }' "$root/bench/peers/elasso.R"
touch ../complete
