_target_: probes.Middle
