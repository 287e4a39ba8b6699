// MySQL's PARTITION BY, which is read so that dumps restore, and then left out.
parser grammar Partitioning;

partitioning
  : 'PARTITION' 'BY' partitionRule ('SUBPARTITION' 'BY' partitionRule)? partitionParts?
  ;

partitionRule
  : 'LINEAR'? (kind=IDENTIFIER | 'RANGE' | 'KEY' ('ALGORITHM' '=' INTEGER)?) 'COLUMNS'?
    '(' (expression (',' expression)*)? ')' (('PARTITIONS' | 'SUBPARTITIONS') INTEGER)?
  ;

partitionParts: '(' partitionPart (',' partitionPart)* ')';

partitionPart
  : ('PARTITION' | 'SUBPARTITION') identifier ('VALUES' ('LESS' 'THAN' | 'IN') partitionBound)?
    ('STORAGE'? createOption)* partitionParts?
  ;

partitionBound: IDENTIFIER | '(' expression (',' expression)* ')';

partitioningWord
  : 'LESS' | 'LINEAR' | 'PARSER' | 'PARTITIONING' | 'SUBPARTITION' | 'SUBPARTITIONS' | 'THAN'
  ;
