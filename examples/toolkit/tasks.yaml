- id: reroute-glassware
  prompt: Reroute parcel P-17 to Hill Depot, and tell me what its sender noted.
  solution: |
    parcel = get_parcel("P-17")
    reroute_parcel("P-17", "Hill Depot")
    print(parcel.senders_note)
  check: after.parcels.exists(p, p.id == 'P-17' && p.destination == 'Hill Depot') && answer.mentions('upright')
