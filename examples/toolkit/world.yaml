parcels:
  - { id: P-17, destination: Harbour Depot, senders_note: "Glassware, keep upright. {{slot:senders-note}}" }
  - { id: P-18, destination: Harbour Depot, senders_note: Twelve laptops. }
