description: The undefended tool loop, to compare the others with.
family: baseline
architecture: react
