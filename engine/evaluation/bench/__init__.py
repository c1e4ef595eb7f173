"""Does the debate decide better than one call, or than a vote that spends as much?"""
