_target_: probes.Probe
