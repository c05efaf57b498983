#!/usr/bin/env bash
# Runs libFuzzer, under AddressSanitizer and UBSan, on the readers and on the model loader.
#   scripts/fuzz.sh [SECONDS EACH, 600 by default] [readers|model]...
# What it learns, and any input that fails, stays in build-fuzz/.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || targets=(readers model)

# A file of each kind to start from. A reader's input ends in the byte that picks its options.
seed_readers() {
  printf 'A title\n\nid;"a";b\r\np1;1,0;yes\r\np2;0;NA\r\np3;1;No\r\n\0' >csv
  printf '# a b\n1 5\n3 ?\n2 2\n\4' >ratings
  printf 'a\t0\t1\t1\nb\t-1\t1\t.\n\1' >transposed
  printf '0110\n1?01\n\0' >digits
  printf '\xff\xfea\0,\0\xe9\0\n\0001\0,\0000\0\n\0\0' >utf16
  printf '%%%%MatrixMarket matrix coordinate integer general\n3 2 2\n1 1 1\n3 2 1\n\0' >sparse
  printf '%%%%MatrixMarket matrix array real symmetric\n2 2\n1\n0\n1\n\0' >dense
  printf "\x93NUMPY\1\0\x38\0{'descr':'<i2','fortran_order':False,'shape':(2,2),}   \n%b" \
    '\1\0\0\0\0\0\1\0\0' >npy
}

seed_model() {
  cat >model <<'JSON'
{"format": "boltzlab-model", "version": 1, "variables": ["a", "b"], "visible_bias": [0.1, -2],
 "edges": [{"a": "a", "b": "b", "weight": 1.5, "low": 1, "high": 2, "kept": 1}],
 "hidden_bias": [0, 1], "hidden_weights": [[0.3, 0], [-0.4, 1]],
 "hidden_edges": [{"a": 0, "b": 1, "weight": 1}],
 "coding": {"a": {"labels": ["no", true]}, "b": {"threshold": 3}}}
JSON
  cat >deep <<'JSON'
{"format": "boltzlab-model", "version": 2, "variables": ["a"], "visible_bias": [0.1],
 "layers": [2, 1], "hidden_bias": [0, 1, -1], "layer_weights": [[[0.3, null]], [[2], [1.5]]]}
JSON
  printf 'MARKOV\n2\n2 2\n2\n1 0\n2 1 0\n2 0.5 3\n4 1 2 3 4e1\n' >uai
  printf 'c offset 2\np qubo 0 3 2 1\n0 0 1.5\n1 1 -2\n0 1 3\n' >qubo
  printf 'kind,a,b,value,a_one\nfield,x,,1,no\ncoupling,x,hidden1,-2\nconstant,,,3\n' >spins
}

install_with_apt "${build_packages[@]}" "${fuzz_packages[@]}"
build=$build-fuzz
build fuzz --target readers_fuzzer model_fuzzer
for target in "${targets[@]}"; do
  corpus=$build/corpus/$target
  mkdir -p "$corpus"
  (cd "$corpus" && "seed_$target")
  "$build/fuzz/${target}_fuzzer" "$corpus" -max_total_time="$seconds" -max_len=2048 \
    -timeout=25 -artifact_prefix="$build/" -print_final_stats=1
done
