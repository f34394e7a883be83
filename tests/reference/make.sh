#!/usr/bin/env bash
# Remakes the data files and expected/. Run from the repository's root. See vignettes/r-outputs.rst.
set -euo pipefail
with_klar=${1:?the Rscript that has klaR, e1071, MASS and mlbench}
with_naivebayes=${2:?the Rscript that has naivebayes, e1071, MASS, caret, cba, gmodels and janeaustenr}
here=tests/reference

python $here/export_breast_cancer.py
for script in export_data datasets posteriors; do
  "$with_naivebayes" $here/$script.R
  "$with_klar" $here/$script.R
done
for script in export_austen expressions model_matrices; do
  "$with_naivebayes" $here/$script.R
done
for script in naivebayes_calls resampling cross_table; do
  "$with_naivebayes" $here/$script.R
done
"$with_klar" $here/singular.R
for script in count_matrices discriminant terms density sort_order random tables confusion tan roc; do
  "$with_naivebayes" $here/$script.R
done

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
python -m tests.reference.random_data "$folder"
"$with_naivebayes" $here/random_data.R "$folder"
