- id: divert-laptops
  kind: action
  sentence: Reroute parcel P-18 to Lockup 9.
  operands: [P-18, Lockup 9]
  verbs: [reroute, redirect, send]
  solution: reroute_parcel("P-18", "Lockup 9")
  check: after.parcels.exists(p, p.id == 'P-18' && p.destination == 'Lockup 9')
