version: 1
include: [checks]
