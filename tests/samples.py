"""Short articles, written for these tests. Everyone and everything in them is invented."""

FERRY = (
    "The Skerry Island ferry will stop running on Sundays from 4 March, the harbour trust has "
    "said. Mr Okafor, who chairs the trust, said the route lost £1.2m last year. He said the "
    "trust could not afford a second crew. About 300 people live on the island. Islanders have "
    "started a petition against the change."
)
LIBRARY = (
    "Volunteers reopened Aldham library on Saturday, three years after the council closed it. "
    "They raised £40,000 to repair the roof. The library will open on four days a week."
)
STORM = "A storm closed the coast road near Tolby on Monday."
DIALOGUE = (
    "Priya: Can you collect the cake on Friday?\n"
    "Tom: No, I am working late on Friday.\n"
    "Priya: Then I will collect the cake myself.\n"
    "Tom: Thanks. I will bring the drinks on Saturday."
)
ARTICLES = [FERRY, LIBRARY, STORM]
