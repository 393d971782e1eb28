memo: "Lunch is at noon. {footer}"
paged: []
