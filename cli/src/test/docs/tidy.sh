# shellcheck shell=bash
# Leaves the shared instance as the next page expects it.
berth cancel --all --now
for lease in $(scontrol show reservation | sed -n 's/^ReservationName=\([^ ]*\).*/\1/p'); do
  berth lease release --force "$lease"
done
# Cancelled jobs hold their hardware until their processes have gone.
while [ -n "$(squeue --noheader)" ]; do sleep 0.05; done
