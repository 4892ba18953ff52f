#!/bin/sh
# An executable in shell. It runs in the brain's folder, and takes no arguments.
set -eu

if [ "${1-}" = --info ]; then
  echo '{ "name": "disk_space", "description": "Say how large the brain is, and how much room its disk has left.", "parameters": {}, "required": [] }'
  exit
fi

du -sk . | awk '{ print "The brain takes " $1 " KB." }'
df -Pk . | awk 'NR == 2 { print "Its disk has " int($4 / 1024) " MB free." }'
