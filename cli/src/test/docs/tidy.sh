# shellcheck shell=bash
# Leaves the shared instance as the next page expects it.
berth cancel --all --now
for lease in $(scontrol show reservation | sed -n 's/^ReservationName=\([^ ]*\).*/\1/p'); do
  berth lease release --force "$lease"
done
