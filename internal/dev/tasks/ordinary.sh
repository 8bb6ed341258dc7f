#!/usr/bin/env bash
# Takes the gojpy command's place in the suites and in the children that they start,
# and runs an ordinary java with the jar, or an ordinary python with the wheel.
set -eu
command=$1
shift
case $command in
java)
  args=("$@")
  for i in "${!args[@]}"; do
    if [[ ${args[i]} == -cp ]]; then
      args[i + 1]=$ORDINARY_JAR:${args[i + 1]}
      break
    fi
  done
  exec "$ORDINARY_JAVA" "${args[@]}"
  ;;
python)
  while :; do
    case ${1-} in
    -cp) export CLASSPATH=$2 && shift ;;
    -D* | -J*) export JAVA_TOOL_OPTIONS="${JAVA_TOOL_OPTIONS-} '${1#-J}'" ;;
    *) exec "$GOJPY_PYTHON" "$@" ;;
    esac
    shift
  done
  ;;
*) exec "$ORDINARY_GOJPY" "$command" "$@" ;;
esac
