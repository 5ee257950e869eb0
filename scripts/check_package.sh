#!/usr/bin/env bash
# Install the wheel, the sdist and the committed tree, and run the quickstart on each from outside
# the checkout. The argument is a Python that has the dependencies.
set -euo pipefail
python=$1
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$python" -m build --no-isolation --outdir "$work/dist" "$root" > /dev/null
cp "$root/docs/examples/quickstart.py" "$work"
cd "$work"
"$python" quickstart.py > expected.txt

for source in dist/*.whl dist/*.tar.gz "git+file://$root"; do
  rm -rf site
  "$python" -m pip install --quiet --no-deps --no-build-isolation --target site "$source"
  test -f site/rconformal/py.typed
  test -f site/rconformal/crosscheck/runner.R
  PYTHONPATH=site "$python" -c 'import rconformal; print(rconformal.__file__)' | grep -q /site/
  PYTHONPATH=site "$python" quickstart.py | diff expected.txt -
  echo "The quickstart runs from $source"
done
