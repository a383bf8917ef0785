#!/bin/sh
# Trains the shipped adapter and writes static/judge. After an interruption, run it again.
set -eu
cd "$(dirname "$0")"
mkdir -p runs/one-liners

# The start is the first release's judge, which knows one-line facts. That commit can train it anew.
if [ ! -f runs/one-liners/adapter.safetensors ]; then
  for file in judge.onnx recipe.onnx; do
    git show "ccaf4ee:static/judge/$file" >"runs/one-liners/$file"
  done
  python -m judge.recover runs/one-liners runs/one-liners/adapter.safetensors
fi

stage() {
  run="runs/$1" start="runs/$2/adapter.safetensors"
  shift 2
  [ -f "$run/adapter.safetensors" ] || python -m judge.train "$run" --start "$start" "$@"
}

stage first one-liners --files '[q-z]-*' --mix 0.25 1 0.6 --epochs 2 --rate 2.5e-3
stage second first --focus --mix 0.12 1 0.5 --epochs 1 --rate 1.6e-3 --seed 1
stage third second --focus --files '[yz][ab]-*' --mix 0.22 1 0.15 --epochs 1 --rate 7e-4 --seed 2
stage fourth third --focus --mix 0.55 1 0.4 --epochs 2 --rate 1.5e-3 --seed 3
python -m judge.blend runs/third/adapter.safetensors runs/fourth/adapter.safetensors runs/blend.safetensors
python -m judge.export runs/blend.safetensors
