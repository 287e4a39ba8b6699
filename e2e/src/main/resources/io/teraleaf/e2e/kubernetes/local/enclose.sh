# Runs first in the new namespaces, and keeps what Kubernetes writes away from the machine.
mount --make-rshared /
mount --types tmpfs none /run
mount --bind '${folder}/lib' /var/lib
mount --bind '${logs}' /var/log

# Mounted anew, these show the namespaces' own devices and cgroups.
mount --types sysfs none /sys
mount --types tmpfs none /sys/fs/cgroup
while IFS=: read -r _ controllers _; do
  if [[ -n $controllers ]]; then
    mount --mkdir --types cgroup --options "${controllers/#name=/none,name=}" none \
      "/sys/fs/cgroup/${controllers#name=}"
  fi
done </proc/self/cgroup

# The kubelet insists on these settings, which hold for the whole machine. It is shown stand-ins.
stand_in() {
  local file
  file=$(mktemp --tmpdir=/run)
  echo "$2" >"$file"
  mount --bind "$file" "/proc/sys/$1"
}
stand_in kernel/keys/root_maxbytes 25000000
stand_in kernel/keys/root_maxkeys 1000000
stand_in kernel/panic 10
stand_in kernel/panic_on_oops 1
stand_in vm/overcommit_memory 1
stand_in vm/panic_on_oom 0

ip link set lo up
ip address add '${nodeAddress}/32' dev lo
echo 1 >/proc/sys/net/ipv4/ip_forward
