# Runs a command on another system's libraries and programs. It starts with users and mounts of its own.
#   $1  an empty folder    $2  the system's root    $3  a folder with bash and its tools, if that has none
#   $4  an emulator of arm64, if need be    $5  the folders to share, joined by colons
top=$1 root=$2 tools=$3 emulator=$4 shared=$5
shift 5

formats=/proc/sys/fs/binfmt_misc
if [ -n "$emulator" ] && [ ! -e $formats/qemu-aarch64 ]; then
  # From Linux 6.7 this table belongs to our namespace alone. Before, mounting it is refused.
  mount -t binfmt_misc none $formats
  printf %s ":arm64:M:18:\\xb7\\x00::$emulator:F" >$formats/register
fi

mount -t tmpfs none "$top"
share() { mkdir -p "$top/$2" && mount --rbind "$1" "$top/$2"; }
for folder in bin etc lib lib64 usr/bin usr/lib usr/lib64 usr/share; do
  if [ -d "$root/$folder" ]; then share "$root/$folder" $folder; fi
done
if [ -n "$tools" ]; then
  for bin in "$top/bin" "$top/usr/bin"; do
    mkdir -p "$bin" && mount -t tmpfs none "$bin" && ln -s "$tools"/* "$bin" && ln -sf bash "$bin/sh"
  done
fi
mkdir -m 1777 "$top/tmp"
IFS=:
for folder in /dev /proc /sys $shared; do share "$folder" "$folder"; done
exec unshare --root "$top" --wd "$PWD" env PATH=/usr/bin:/bin LD_LIBRARY_PATH="$ELSEWHERE_LIBRARIES" JAVA_HOME="$ELSEWHERE_JDK" "$@"
