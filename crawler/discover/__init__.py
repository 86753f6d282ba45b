"""Works out a recipe from a pasted address. Only `sites` touches the network; the rest is handed pages."""
