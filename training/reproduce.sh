#!/bin/sh
# Trains the shipped adapter and writes static/judge. After an interruption, run it again.
set -eu
cd "$(dirname "$0")"

stage() {
  run="runs/$1"
  shift
  [ -f "$run/adapter.safetensors" ] || python -m judge.train "$run" "$@"
}

stage first --files '[a-h]-*' --epochs 2 --rate 3e-3
stage second --files '[a-m]*' --start runs/first/adapter.safetensors --epochs 2 --rate 2.5e-3 --seed 1
stage third --start runs/second/adapter.safetensors --focus --epochs 3 --rate 2e-3 --seed 2
# The mean of the last two makes fewer confident errors than either.
python -m judge.average runs/judge.safetensors runs/second/adapter.safetensors runs/third/adapter.safetensors
python -m judge.export runs/judge.safetensors
