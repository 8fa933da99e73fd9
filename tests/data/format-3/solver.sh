#!/bin/sh
read -r best <"$3"
echo "{\"steps\": 1, \"length\": $((best + 50 + $1))}"
echo "{\"steps\": $((10 * $2)), \"length\": $((best + 12 / $2 + $1)).5}"
echo "solution: =a, \"b\" -$1"
