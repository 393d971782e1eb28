mod fixture;
mod gate;
mod hostile;
mod page;
mod statistics;
mod tables;
